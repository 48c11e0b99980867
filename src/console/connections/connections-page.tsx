import { Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { engineKind, type Access, type Engine } from '../../contract/engines.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { SourceStatus } from '../../contract/status.ts';
import { systemKind, type System } from '../../contract/systems.ts';
import { useApi } from '../shared/api.ts';
import { embeddedEngine, withBuiltIn } from '../shared/built-in.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Page, Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { actionsColumn, nameColumn, type RowAction } from '../shared/resource-columns.tsx';
import { DeleteResourceDialog, ResourceDialog } from '../shared/resource-dialog.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Explained, Muted } from '../shared/values.tsx';
import { addressesOf } from './addresses.ts';
import { ConnectionTestDialog } from './connection-test.tsx';
import { SourceStates } from './source-states.tsx';

type Connection = Pick<System | Engine, 'name' | 'description' | 'type' | 'config'> & {
  access?: Access;
  builtIn?: true;
};
type Verb = 'Test' | 'Edit' | 'Delete' | 'Declare';

/** The types whose state Heddle keeps reading. */
const watchedTypes = ['kafka', 'connect', 'flink'];

interface Section {
  kind: typeof systemKind | typeof engineKind;
  title: string;
  sources: SourceStatus['source'][];
  purpose: string;
  /** What is there without being declared. */
  builtIn?: Connection;
}

const sections: Section[] = [
  {
    kind: systemKind,
    title: 'Systems',
    sources: ['kafka', 'registry'],
    purpose:
      'Add a Kafka cluster to see its topics, or a database, a folder, a bucket or an API for tasks to read and write.',
  },
  {
    kind: engineKind,
    title: 'Engines',
    sources: ['connect', 'counters', 'flink'],
    purpose: 'Add a Kafka Connect or Flink cluster. What runs on it appears as jobs, and is left untouched.',
    builtIn: { ...embeddedEngine, description: 'Runs tasks in Heddle’s own runners.', builtIn: true },
  },
];

function Connections({ kind, title, sources, purpose, builtIn }: Section): ReactNode {
  const list = useApi(`${kind.collection}.list`, { query: { limit: MAX_LIMIT, sort: 'name' } });
  const statuses = useApi('server.status', {}).data?.sources ?? [];
  const [dialog, setDialog] = useState<RowAction<Verb>>();
  const close = (): void => setDialog(undefined);
  const columns: Column<Connection>[] = [
    nameColumn,
    {
      header: 'Type',
      width: '11%',
      cell: (row) => (
        <>
          {row.type} {row.access && row.access !== 'manage' && <Muted>({row.access} only)</Muted>}
        </>
      ),
    },
    {
      header: 'Address',
      width: '29%',
      cell: (row) => <span className="code">{addressesOf(row).join('\n')}</span>,
    },
    {
      header: 'Status',
      cell: ({ name, type }) =>
        watchedTypes.includes(type) ? (
          <SourceStates
            statuses={statuses.filter((one) => one.name === name && sources.includes(one.source))}
          />
        ) : (
          <Muted>
            <Explained reason="Heddle uses it only while a task runs.">not watched</Explained>
          </Muted>
        ),
    },
    actionsColumn<Verb, Connection>(
      ({ builtIn }) => (builtIn ? ['Declare'] : ['Test', 'Edit', 'Delete']),
      setDialog,
      kind.noun,
      'admin',
    ),
  ];
  const add = (
    <DialogButton needs="admin" label={`New ${kind.noun}`} variant="default">
      {(done) => <ResourceDialog kind={kind} onClose={done} />}
    </DialogButton>
  );
  return (
    <Panel flush title={title} actions={add}>
      <Loaded<{ items: Connection[] }> query={list}>
        {({ items }) => (
          <>
            <DataTable
              label={title}
              columns={columns}
              rows={withBuiltIn(items, builtIn)}
              rowKey={({ name }) => name}
              empty={<Empty title={`No ${kind.noun}s yet`}>{purpose}</Empty>}
            />
            {builtIn && items.length === 0 && (
              <Text c="dimmed" px="md" py="sm">
                {purpose}
              </Text>
            )}
          </>
        )}
      </Loaded>
      {dialog?.verb === 'Declare' && <ResourceDialog kind={kind} initial={embeddedEngine} onClose={close} />}
      {dialog?.verb === 'Edit' && <ResourceDialog kind={kind} name={dialog.name} onClose={close} />}
      {dialog?.verb === 'Test' && (
        <ConnectionTestDialog collection={kind.collection} name={dialog.name} onClose={close} />
      )}
      {dialog?.verb === 'Delete' && (
        <DeleteResourceDialog kind={kind} name={dialog.name} onClose={close}>
          Heddle forgets how to reach it. The {kind.noun} itself, and its data, are not changed.
        </DeleteResourceDialog>
      )}
    </Panel>
  );
}

export function ConnectionsPage(): ReactNode {
  return (
    <Page title="Systems and engines" description="Systems hold data. Engines move it.">
      <Stack>
        {sections.map((section) => (
          <Connections key={section.title} {...section} />
        ))}
      </Stack>
    </Page>
  );
}
