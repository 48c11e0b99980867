import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { zoneKind, ZONE_SYSTEM_TYPES, type Zone } from '../../contract/landing/zone.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { useListQuery } from '../shared/list.tsx';
import { nameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { useAll } from '../shared/use-all.ts';
import { Ago, Muted, Quantity, StatusBadge, StatusNote, TextLink } from '../shared/values.tsx';
import { EditableList } from './editable-list.tsx';
import { landingPath } from './links.ts';

function watchCell({ watch, disabled }: Zone): ReactNode {
  if (disabled || !watch) return <Muted>{disabled ? 'not watched' : 'not looked at yet'}</Muted>;
  const { error, stuck, date } = watch;
  const [tone, words] = error
    ? (['red', 'Failing'] as const)
    : stuck.length > 0
      ? (['orange', 'Files are stuck'] as const)
      : (['green', 'Watching'] as const);
  return (
    <>
      <StatusBadge tone={tone}>{words}</StatusBadge>{' '}
      <Muted>
        <Ago time={date} />
      </Muted>
      <StatusNote error={error ?? stuck.map(({ path, reason }) => `${path}: ${reason}`).join('\n')} />
    </>
  );
}

function countColumn(
  header: string,
  tab: 'assets' | 'quarantine',
  count: (zone: Zone) => number,
): Column<Zone> {
  const cell = (zone: Zone): ReactNode =>
    count(zone) === 0 ? (
      <Muted>0</Muted>
    ) : (
      <TextLink to={landingPath(tab, { zone: zone.name })} c={tab === 'quarantine' ? 'red' : undefined}>
        {formatCount(count(zone))}
      </TextLink>
    );
  return { header, numeric: true, cell };
}

const columns: Column<Zone>[] = [
  nameColumn,
  {
    header: 'Folder',
    sort: 'system',
    width: '18%',
    cell: ({ system, basePath }) => (
      <>
        <span className="code">{basePath || '/'}</span>
        <Text size="xs" c="dimmed">
          on {system}
        </Text>
      </>
    ),
  },
  { header: 'Watch', cell: watchCell },
  {
    header: 'Not registered',
    numeric: true,
    cell: ({ watch, disabled }) => <Quantity value={disabled ? null : (watch?.waiting ?? null)} />,
  },
  countColumn('Under way', 'assets', ({ assets }) => assets.WAITING + assets.LOADING),
  countColumn('Loaded', 'assets', ({ assets }) => assets.LOADED),
  countColumn('In quarantine', 'quarantine', ({ assets }) => assets.QUARANTINED),
];

export function ZonesTab(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('landing-zones.list', { query: state });
  const systems = (useAll('systems').data?.items ?? []).filter(({ type }) =>
    ZONE_SYSTEM_TYPES.includes(type),
  );
  return (
    <EditableList
      label="Landing zones"
      {...{ state, query, columns }}
      editor={{
        kind: zoneKind,
        initial: { basePath: 'landing/' },
        choices: { system: systems.map(({ name }) => name) },
      }}
      whenDeleted="Its folder is no longer watched. Its files, raw copies and assets stay."
      empty={
        <Empty title="No landing zones yet">
          Create one on a folder, an S3 bucket or an Azure container. Then describe its files as entities.
        </Empty>
      }
    />
  );
}
