import { Alert, Text } from '@mantine/core';
import { IconCircleCheck } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Overview, Trouble } from '../../contract/overview.ts';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, StatusBadge, TextLink, type Tone } from '../shared/values.tsx';

const tones: Record<Trouble['status'], Tone> = {
  FAILED: 'red',
  LOST: 'red',
  DEGRADED: 'orange',
  QUARANTINED: 'orange',
  UNKNOWN: 'yellow',
};

const meanings: Partial<Record<Trouble['status'], string>> = {
  LOST: 'It is gone from its engine.',
  UNKNOWN: 'Its engine cannot be reached.',
};

const addressOf = ({ kind, name }: Trouble): string =>
  kind === 'landing-zone'
    ? `/landing-zones?tab=quarantine&zone=${encodeURIComponent(name)}`
    : path(`${kind}s`, name);

const columns: Column<Trouble>[] = [
  {
    header: 'Status',
    width: 1,
    cell: ({ status }) => <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>,
  },
  {
    header: 'Name',
    width: '26%',
    cell: (trouble) => (
      <>
        <TextLink to={addressOf(trouble)} fw={550}>
          {trouble.name}
        </TextLink>
        <Text size="xs" c="dimmed">
          {sentenceCase(trouble.kind.replace('-', ' '))}
        </Text>
      </>
    ),
  },
  {
    header: 'Cause',
    cell: ({ cause, status }) => (
      <Text lineClamp={2} title={cause ?? undefined} style={{ overflowWrap: 'anywhere' }}>
        {cause ?? meanings[status] ?? 'Its page says more.'}
      </Text>
    ),
  },
  { header: 'Since', numeric: true, cell: ({ since }) => since && <Ago time={since} /> },
];

export function Troubles({ troubles, troubleCount }: Overview): ReactNode {
  // The banner above says what is down.
  const healthy = useApi('server.status', {}).data?.healthy;
  const more = troubleCount > troubles.length && (
    <Text size="xs" c="dimmed">
      The worst {troubles.length} of {formatCount(troubleCount)}
    </Text>
  );
  return (
    <>
      {troubleCount > 0 && (
        <Panel title="Needs a look" actions={more} flush>
          <DataTable
            label="Needs a look"
            columns={columns}
            rows={troubles}
            rowKey={({ kind, name }) => `${kind}/${name}`}
          />
        </Panel>
      )}
      <OpenAlerts about={{}} />
      {troubleCount === 0 && healthy && (
        <Alert color="green" role="status" icon={<IconCircleCheck size={18} />}>
          <b>Nothing is failing.</b> No job, pipeline or task has failed, and no file is in quarantine.
        </Alert>
      )}
    </>
  );
}
