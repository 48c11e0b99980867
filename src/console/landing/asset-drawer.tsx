import { Alert, Group, Stack, Text } from '@mantine/core';
import { IconTrash } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Asset, AssetLoad } from '../../contract/landing/asset.ts';
import { InstanceStatusBadge } from '../instances/instance-status.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi, useApiMutation, useClient } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { DownloadButton } from '../shared/download-button.tsx';
import { formatBytes, formatTime, plural } from '../shared/format.ts';
import { Facts, Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { SideDrawer } from '../shared/side-drawer.tsx';
import { Loaded } from '../shared/states.tsx';
import { path, useOpened } from '../shared/url-state.ts';
import { Quantity, ResourceLink, TextLink } from '../shared/values.tsx';
import { AssetStatusBadge, RetryButton } from './asset-status.tsx';

const loadColumns: Column<AssetLoad>[] = [
  { header: 'Task', cell: ({ taskName }) => <ResourceLink section="tasks" name={taskName} /> },
  { header: 'Status', cell: ({ status }) => status && <InstanceStatusBadge status={status} /> },
  { header: 'Rows', numeric: true, cell: ({ rows }) => <Quantity value={rows} /> },
  { header: 'Bad rows', numeric: true, cell: ({ rowsBad }) => <Quantity value={rowsBad} /> },
  {
    header: 'Details',
    cell: ({ instanceId, runId }) => (
      <Group gap="xs">
        {instanceId && <TextLink to={path('task-instances', instanceId)}>Instance</TextLink>}
        {runId && <TextLink to={path('history', runId)}>Log and bad rows</TextLink>}
      </Group>
    ),
  },
];

function DiscardDialog({ asset, onClose }: { asset: Asset; onClose: () => void }): ReactNode {
  const [, open] = useOpened('asset');
  const discard = useApiMutation('assets.delete', {
    done: `Discarded ${asset.path}.`,
    onSuccess: () => open(null),
  });
  return (
    <ConfirmDialog
      danger
      title={`Discard ${asset.path}?`}
      confirmLabel="Discard"
      mutation={discard}
      onConfirm={() => discard.mutate({ params: { id: asset.id } })}
      onClose={onClose}
    >
      <Text>Its raw copy is deleted, and Heddle has no other. This cannot be undone.</Text>
    </ConfirmDialog>
  );
}

function Details({ asset }: { asset: Asset }): ReactNode {
  const { id, status, reason, loads, duplicates, endDate } = asset;
  const client = useClient();
  return (
    <Stack gap="md">
      {reason && (
        <Alert color="red" title="Why it is in quarantine" style={{ overflowWrap: 'anywhere' }}>
          {reason}
        </Alert>
      )}
      <Group gap="xs">
        {status === 'QUARANTINED' && <RetryButton asset={asset} />}
        <Allowed to="records">
          <DownloadButton
            fileName={asset.path.split('/').at(-1)!}
            request={() => client.download('assets.download', { params: { id } })}
          >
            Download raw copy
          </DownloadButton>
        </Allowed>
        {status === 'QUARANTINED' && (
          <DialogButton needs="edit" label="Discard" variant="default" icon={<IconTrash size={14} />}>
            {(close) => <DiscardDialog asset={asset} onClose={close} />}
          </DialogButton>
        )}
      </Group>
      <Facts
        items={{
          Status: <AssetStatusBadge status={status} />,
          Zone: asset.landingZone,
          Entity: asset.entity,
          Date: formatTime(asset.date),
          Registered: `${formatTime(asset.createDate)} by ${asset.submitBy}`,
          Ended: endDate && formatTime(endDate),
          'Sent again': duplicates > 0 && plural(duplicates, 'time'),
          Size: formatBytes(asset.bytes),
          'SHA-256': <span className="code">{asset.sha256}</span>,
          'Raw copy': (
            <>
              <span className="code">{asset.rawPath}</span> on {asset.system}
            </>
          ),
        }}
      />
      {loads.length > 0 && (
        <Panel flush title="Loads">
          <DataTable label="Loads" columns={loadColumns} rows={loads} rowKey={({ trigger }) => trigger} />
        </Panel>
      )}
    </Stack>
  );
}

function OpenAsset({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useApi(
    'assets.get',
    { params: { id } },
    { refresh: (asset) => (asset?.endDate ? 4000 : 1000) },
  );
  return (
    <SideDrawer title={query.data?.path ?? 'Asset'} onClose={onClose}>
      <Loaded query={query}>{(asset) => <Details asset={asset} />}</Loaded>
    </SideDrawer>
  );
}

export function AssetDrawer(): ReactNode {
  const [id, open] = useOpened('asset');
  return id && <OpenAsset id={id} onClose={() => open(null)} />;
}
