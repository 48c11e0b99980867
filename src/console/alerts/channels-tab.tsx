import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { alertChannelKind, type AlertChannel } from '../../contract/alerts/channel.ts';
import { ConnectionTestDialog } from '../connections/connection-test.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { DeleteResourceDialog, ResourceDialog } from '../shared/resource-dialog.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Muted, StatusBadge } from '../shared/values.tsx';
import { actionsColumn, nameColumn, type RowAction } from '../shared/resource-columns.tsx';

function Status({ error, lastSuccess }: AlertChannel): ReactNode {
  if (!error)
    return lastSuccess ? <StatusBadge tone="green">Delivering</StatusBadge> : <Muted>nothing sent yet</Muted>;
  return (
    <>
      <StatusBadge tone="red">Failing</StatusBadge>
      <Text size="xs" c="dimmed" lineClamp={2} title={error}>
        {error}
      </Text>
    </>
  );
}

const columns: Column<AlertChannel>[] = [
  nameColumn,
  { header: 'Type', sort: 'type', cell: ({ type }) => sentenceCase(type) },
  { header: 'Host', width: '18%', cell: ({ host }) => <span className="code">{host}</span> },
  { header: 'Status', width: '20%', cell: (channel) => <Status {...channel} /> },
  { header: 'Waiting', sort: 'waiting', numeric: true, cell: ({ waiting }) => formatCount(waiting) },
  {
    header: 'Last delivery',
    numeric: true,
    cell: ({ lastSuccess }) => (lastSuccess ? <Ago time={lastSuccess} /> : <Muted>never</Muted>),
  },
];

export function ChannelsTab(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('alert-channels.list', { query: state });
  const [action, setAction] = useState<RowAction<'Test' | 'Edit' | 'Delete'>>();
  const close = (): void => setAction(undefined);
  return (
    <>
      <List
        label="Channels"
        {...{ state, query }}
        columns={[...columns, actionsColumn(['Test', 'Edit', 'Delete'], setAction, undefined, 'admin')]}
        rowKey={({ name }) => name}
        toolbar={
          <DialogButton needs="admin" label="New channel" ml="auto">
            {(done) => (
              <ResourceDialog kind={alertChannelKind} initial={{ type: 'webhook' }} onClose={done} />
            )}
          </DialogButton>
        }
        empty={
          <Empty title="No channels yet">
            A channel is a webhook, a Slack channel or an Alertmanager that rules send their alerts to.
          </Empty>
        }
      />
      {action?.verb === 'Edit' && (
        <ResourceDialog kind={alertChannelKind} name={action.name} onClose={close} />
      )}
      {action?.verb === 'Test' && (
        <ConnectionTestDialog collection="alert-channels" name={action.name} onClose={close} />
      )}
      {action?.verb === 'Delete' && (
        <DeleteResourceDialog kind={alertChannelKind} name={action.name} onClose={close}>
          Notifications that wait for it are not sent. This is refused while a rule names it.
        </DeleteResourceDialog>
      )}
    </>
  );
}
