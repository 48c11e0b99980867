import { Button, Group, Stack, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { engineKind, type Engine } from '../../contract/engines.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { SourceStatus } from '../../contract/status.ts';
import { systemKind, type System } from '../../contract/systems.ts';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Page, Panel } from '../shared/page.tsx';
import { DeleteResourceDialog, ResourceDialog } from '../shared/resource-dialog.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Muted } from '../shared/values.tsx';
import { ConnectionTestDialog } from './connection-test.tsx';
import { SourceStates } from './source-states.tsx';

type Connection = System | Engine;

interface Section {
  kind: typeof systemKind | typeof engineKind;
  title: string;
  sources: SourceStatus['source'][];
  purpose: string;
}

const sections: Section[] = [
  {
    kind: systemKind,
    title: 'Systems',
    sources: ['kafka', 'registry'],
    purpose: 'Add a Kafka cluster to see its topics, consumer groups and schemas.',
  },
  {
    kind: engineKind,
    title: 'Engines',
    sources: ['connect', 'counters', 'flink'],
    purpose: 'Add a Kafka Connect or Flink cluster. What runs on it appears as jobs, and is left untouched.',
  },
];

function addressesOf(connection: Connection): string[] {
  const { config } = connection;
  if ('brokers' in config && connection.type === 'kafka')
    return [config.brokers!.join(', '), ...('registry' in config ? [config.registry!.url] : [])];
  return 'url' in config ? [config.url!] : [];
}

function Connections({ kind, title, sources, purpose }: Section): ReactNode {
  const list = useApi(`${kind.collection}.list`, { query: { limit: MAX_LIMIT, sort: 'name' } });
  const statuses = useApi('server.status', {}).data?.sources ?? [];
  const [dialog, setDialog] = useState<
    { verb: 'Add' } | { verb: 'Test' | 'Edit' | 'Delete'; name: string }
  >();
  const close = (): void => setDialog(undefined);
  const columns: Column<Connection>[] = [
    {
      header: 'Name',
      width: '22%',
      cell: (row) => (
        <>
          <Text fw={550}>{row.name}</Text>
          <Text size="xs" c="dimmed">
            {row.description}
          </Text>
        </>
      ),
    },
    {
      header: 'Type',
      width: '14%',
      cell: (row) => (
        <>
          {row.type} {'access' in row && row.access !== 'manage' && <Muted>({row.access} only)</Muted>}
        </>
      ),
    },
    {
      header: 'Address',
      width: '26%',
      cell: (row) => <span className="code">{addressesOf(row).join('\n')}</span>,
    },
    {
      header: 'Status',
      cell: ({ name }) => (
        <SourceStates
          statuses={statuses.filter((one) => one.name === name && sources.includes(one.source))}
        />
      ),
    },
    {
      header: 'Actions',
      hideHeader: true,
      width: 1,
      cell: ({ name }) => (
        <Group gap={4} wrap="nowrap">
          {(['Test', 'Edit', 'Delete'] as const).map((verb) => (
            <Button
              key={verb}
              variant="default"
              size="compact-sm"
              aria-label={`${verb} ${kind.noun} ${name}`}
              onClick={() => setDialog({ verb, name })}
            >
              {verb}
            </Button>
          ))}
        </Group>
      ),
    },
  ];
  const add = (
    <Button variant="default" leftSection={<IconPlus size={14} />} onClick={() => setDialog({ verb: 'Add' })}>
      New {kind.noun}
    </Button>
  );
  return (
    <Panel flush title={title} actions={add}>
      <Loaded<{ items: Connection[] }> query={list}>
        {({ items }) => (
          <DataTable
            label={title}
            columns={columns}
            rows={items}
            rowKey={({ id }) => id}
            empty={<Empty title={`No ${kind.noun}s yet`}>{purpose}</Empty>}
          />
        )}
      </Loaded>
      {dialog?.verb === 'Add' && <ResourceDialog kind={kind} onClose={close} />}
      {dialog?.verb === 'Edit' && <ResourceDialog kind={kind} name={dialog.name} onClose={close} />}
      {dialog?.verb === 'Test' && (
        <ConnectionTestDialog collection={kind.collection} name={dialog.name} onClose={close} />
      )}
      {dialog?.verb === 'Delete' && (
        <DeleteResourceDialog kind={kind} name={dialog.name} onClose={close}>
          Heddle stops watching it. The cluster itself is not changed.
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
