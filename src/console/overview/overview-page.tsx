import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Mover, Overview } from '../../contract/overview.ts';
import { useApi } from '../shared/api.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { formatCount, formatRate, plural, sentenceCase } from '../shared/format.ts';
import { Page, Panel, Stats } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { Quantity, ResourceLink, TextLink } from '../shared/values.tsx';
import { Troubles } from './troubles.tsx';

const estimate = ({ exact }: Mover): string | false => !exact && 'This is an estimate. Its page says why.';

const columns: Column<Mover>[] = [
  {
    header: 'Name',
    width: '40%',
    cell: ({ kind, name }) => <ResourceLink section={`${kind}s`} name={name} />,
  },
  { header: 'Kind', cell: ({ kind }) => sentenceCase(kind) },
  { header: 'Throughput', numeric: true, cell: ({ rate }) => <Quantity value={rate} format={formatRate} /> },
  {
    header: 'Rows',
    numeric: true,
    cell: (mover) => <Quantity value={mover.rows} estimate={estimate(mover)} />,
  },
  {
    header: 'Bad rows',
    numeric: true,
    cell: (mover) => (
      <Text span inherit c={mover.rowsBad ? 'red' : undefined}>
        <Quantity value={mover.rowsBad} estimate={estimate(mover)} />
      </Text>
    ),
  },
];

function Figures({ streams, batch, busiest }: Overview): ReactNode {
  const unmeasured =
    streams.unmeasured > 0 && `The rate of ${plural(streams.unmeasured, 'job')} is not known.`;
  return (
    <>
      <Stats
        items={[
          {
            label: 'Jobs running',
            value: `${formatCount(streams.running)} of ${formatCount(streams.jobs)}`,
            note: <TextLink to="/jobs">All jobs</TextLink>,
          },
          {
            label: 'Streams, now',
            value: <Quantity value={streams.rate} format={formatRate} estimate={unmeasured} sign="≥" />,
            note: 'Rows, over all jobs',
          },
          {
            label: 'Runs of tasks, in 24 hours',
            value: formatCount(batch.succeeded + batch.failed),
            note: (
              <TextLink to="/history?kind=batch&status=FAILED">{formatCount(batch.failed)} failed</TextLink>
            ),
          },
          {
            label: 'Rows loaded, in 24 hours',
            value: formatCount(batch.rows),
            note: plural(batch.rowsBad, 'bad row'),
          },
        ]}
      />
      <Panel title="Busiest" flush>
        <Text size="xs" c="dimmed" px="md">
          A job’s throughput is of now, and its rows are of all time. A task’s are of the last 24 hours.
        </Text>
        <DataTable
          label="Busiest"
          columns={columns}
          rows={busiest}
          rowKey={({ kind, name }) => `${kind}/${name}`}
          empty={<Empty title="No rows have moved yet">Resume a job or run a task, and it shows here.</Empty>}
        />
      </Panel>
    </>
  );
}

const start = (
  <div className="panel">
    <Empty
      title="Nothing runs yet"
      action={
        <Button component={Link} to="/connections">
          Go to systems and engines
        </Button>
      }
    >
      Add a Kafka Connect or Flink cluster, and its jobs appear here. Or add a database or a folder, and
      create a task.
    </Empty>
  </div>
);

export function OverviewPage(): ReactNode {
  const query = useApi('overview.get', {});
  return (
    <Page title="Overview" description="What is wrong, and how much is moving.">
      <Loaded query={query}>
        {(overview) =>
          overview.streams.jobs + overview.batch.tasks + overview.troubleCount === 0 ? (
            start
          ) : (
            <>
              <Troubles {...overview} />
              <Figures {...overview} />
            </>
          )
        }
      </Loaded>
    </Page>
  );
}
