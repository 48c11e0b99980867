import { Anchor, Box, Text } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { assetStatuses, type Asset, type AssetStatus } from '../../contract/landing/asset.ts';
import type { Page } from '../../contract/list.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import type { Column } from '../shared/data-table.tsx';
import { FilterPill, UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { formatBytes, plural, wordOptions } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Empty } from '../shared/states.tsx';
import { useOpened, useUrlState } from '../shared/url-state.ts';
import { Ago, Muted, Quantity, StatusNote } from '../shared/values.tsx';
import { AssetStatusBadge, RetryButton } from './asset-status.tsx';
import { useZoneFilter, ZoneFilter } from './zone-filter.tsx';

function FileCell({ asset: { id, path, landingZone, entity } }: { asset: Asset }): ReactNode {
  const [, open] = useOpened('asset');
  return (
    <>
      <Anchor
        component="button"
        type="button"
        ta="left"
        fw={550}
        style={{ overflowWrap: 'anywhere' }}
        onClick={() => open(id)}
      >
        {path}
      </Anchor>
      <Text size="xs" c="dimmed">
        {entity ? `${entity} in ${landingZone}` : landingZone}
      </Text>
    </>
  );
}

const file: Column<Asset> = {
  header: 'File',
  sort: 'path',
  width: '30%',
  cell: (asset) => <FileCell asset={asset} />,
};
const arrival: Column<Asset>[] = [
  { header: 'Size', sort: 'bytes', numeric: true, cell: ({ bytes }) => formatBytes(bytes) },
  {
    header: 'Registered',
    sort: 'createDate',
    numeric: true,
    cell: ({ createDate }) => <Ago time={createDate} />,
  },
];

const counted = (header: string, field: 'rows' | 'rowsBad'): Column<Asset> => ({
  header,
  numeric: true,
  cell: ({ loads: [load] }) => (load ? <Quantity value={load[field]} /> : <Muted>not loaded</Muted>),
});

const assetColumns: Column<Asset>[] = [
  file,
  {
    header: 'Status',
    sort: 'status',
    cell: ({ status, reason, loads }) => (
      <>
        <AssetStatusBadge status={status} />
        <StatusNote error={reason ?? loads.find(({ error }) => error)?.error} />
      </>
    ),
  },
  counted('Rows', 'rows'),
  counted('Bad rows', 'rowsBad'),
  ...arrival,
];

const quarantineColumns: Column<Asset>[] = [
  file,
  {
    header: 'Reason',
    cell: ({ reason }) => (
      <Text lineClamp={4} style={{ overflowWrap: 'anywhere' }}>
        {reason}
      </Text>
    ),
  },
  ...arrival,
  {
    header: 'Actions',
    hideHeader: true,
    width: 1,
    cell: (asset) => <RetryButton asset={asset} variant="default" size="compact-sm" />,
  },
];

function useAssets(status: AssetStatus | undefined): {
  state: ReturnType<typeof useListQuery>;
  query: UseQueryResult<Page<Asset>>;
} {
  const state = useListQuery('-createDate');
  const [landingZone, entity] = [useZoneFilter(), useUrlState()[0].get('entity') ?? undefined];
  const query = { ...state, landingZone, entity, status: status && [status] };
  return { state, query: useApi('assets.list', { query }, { refresh: 2000 }) };
}

export function AssetsTab(): ReactNode {
  return (
    <List
      label="Assets"
      {...useAssets(useUrlChoice('status', assetStatuses))}
      columns={assetColumns}
      rowKey={({ id }) => id}
      filterKeys={['zone', 'status', 'entity']}
      toolbar={
        <>
          <ZoneFilter />
          <UrlSelect name="status" label="Status" unset="Any status" options={wordOptions(assetStatuses)} />
          <FilterPill name="entity" label="Entity" />
        </>
      }
      empty={
        <Empty title="No file has landed yet">Put one in the folder of a landing zone, or upload it.</Empty>
      }
    />
  );
}

function RetryAllDialog({ onClose }: { onClose: () => void }): ReactNode {
  const landingZone = useZoneFilter();
  const retry = useApiMutation('assets.retryAll', {
    done: ({ retried }) => `Retrying ${plural(retried, 'file')}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      title={`Retry the quarantine of ${landingZone ?? 'every zone'}?`}
      confirmLabel="Retry all"
      mutation={retry}
      onConfirm={() => retry.mutate({ body: { landingZone } })}
      onClose={onClose}
    >
      <Text>
        Each file is matched again and loaded from its raw copy, whether or not a search hides it here.
      </Text>
    </ConfirmDialog>
  );
}

export function QuarantineTab(): ReactNode {
  const list = useAssets('QUARANTINED');
  return (
    <List
      label="Quarantine"
      {...list}
      columns={quarantineColumns}
      rowKey={({ id }) => id}
      filterKeys={['zone']}
      toolbar={
        <>
          <ZoneFilter />
          <Box ml="auto">
            <DialogButton
              needs="operate"
              label="Retry all"
              variant="default"
              icon={<IconRefresh size={14} />}
              disabled={!list.query.data?.total}
            >
              {(close) => <RetryAllDialog onClose={close} />}
            </DialogButton>
          </Box>
        </>
      }
      empty={
        <Empty title="The quarantine is empty">
          A file comes here if it matches no entity or two, or if its load fails for good.
        </Empty>
      }
    />
  );
}
