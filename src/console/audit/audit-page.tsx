import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { AUDIT_OUTCOMES, type AuditEntry } from '../../contract/audit.ts';
import { useApi, useClient } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { DownloadButton } from '../shared/download-button.tsx';
import { FilterPill, TimeFilter, UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { plural, wordOptions } from '../shared/format.ts';
import { List, UrlInput, useListQuery } from '../shared/list.tsx';
import { Page } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { useOpened, useUrlState } from '../shared/url-state.ts';
import { Ago, StatusNote } from '../shared/values.tsx';
import { EntryDrawer, OutcomeBadge } from './entry-drawer.tsx';

const TEXT_FILTERS = ['by', 'action', 'kind', 'name', 'from', 'to'];
const FORMATS = { csv: 'CSV', jsonl: 'JSON Lines' } as const;
const outcomes = wordOptions(AUDIT_OUTCOMES);

function Subject({ entry: { kind, name, effect, changes } }: { entry: AuditEntry }): ReactNode {
  return (
    <div style={{ overflowWrap: 'anywhere' }}>
      {name}
      {effect && (
        <Text size="xs" c="dimmed">
          {kind} {effect}d{effect === 'update' && `, ${plural(changes.length, 'field')}`}
        </Text>
      )}
    </div>
  );
}

function columnsOf(open: (id: string) => void): Column<AuditEntry>[] {
  return [
    { header: 'When', sort: 'date', width: 110, cell: ({ date }) => <Ago time={date} /> },
    { header: 'Who', cell: ({ by }) => <span style={{ overflowWrap: 'anywhere' }}>{by}</span> },
    {
      header: 'Action',
      cell: ({ id, action }) => (
        <Anchor component="button" type="button" ta="left" onClick={() => open(id)}>
          {action}
        </Anchor>
      ),
    },
    { header: 'On', cell: (entry) => <Subject entry={entry} /> },
    {
      header: 'Outcome',
      width: '30%',
      cell: (entry) => (
        <>
          <OutcomeBadge entry={entry} />
          <StatusNote reason={entry.effect ? null : (entry.reason ?? entry.code)} />
        </>
      ),
    },
  ];
}

export function AuditPage(): ReactNode {
  const [search] = useUrlState();
  const state = useListQuery('-date');
  const filter = {
    ...Object.fromEntries(TEXT_FILTERS.map((key) => [key, search.get(key) ?? undefined])),
    outcome: useUrlChoice('outcome', AUDIT_OUTCOMES),
    q: state.q,
  };
  // A search reads the whole trail, which is too much to repeat every few seconds.
  const query = useApi(
    'audit.list',
    { query: { ...state, ...filter } },
    { refresh: state.q ? false : 15_000 },
  );
  const client = useClient();
  const [opened, open] = useOpened('entry');
  const actions =
    query.data &&
    (['csv', 'jsonl'] as const).map((format) => (
      <DownloadButton
        key={format}
        fileName={`audit.${format}`}
        request={() => client.download('audit.export', { query: { ...filter, format } })}
      >
        {FORMATS[format]}
      </DownloadButton>
    ));
  const toolbar = (
    <>
      <UrlInput name="by" label="Who" width={170} />
      <UrlInput name="action" label="Action" width={150} />
      <UrlSelect name="outcome" label="Outcome" unset="Any outcome" options={outcomes} />
      <TimeFilter name="from" label="From" />
      <TimeFilter name="to" label="To" />
      <FilterPill name="kind" label="Kind" />
      <FilterPill name="name" label="Name" />
    </>
  );
  return (
    <Page title="Audit" description="Every change and every refusal, with secrets masked." actions={actions}>
      <List
        label="Entries"
        {...{ state, query, toolbar }}
        columns={columnsOf(open)}
        filterKeys={[...TEXT_FILTERS, 'outcome']}
        rowKey={({ id }) => id}
        empty={
          <Empty title="Nothing has been changed or refused yet">
            Each change appears here, with who made it.
          </Empty>
        }
      />
      {opened && <EntryDrawer id={opened} onClose={() => open(null)} />}
    </Page>
  );
}
