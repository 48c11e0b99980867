import { SegmentedControl } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import { useApi } from '../shared/api.ts';
import { formatCount, formatRate } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { TimeChart } from '../shared/time-chart.tsx';
import { RangePicker, useTimeRange } from '../shared/time-range.tsx';
import { useUrlState } from '../shared/url-state.ts';

export function JobChart({ job: { name, createDate } }: { job: Job }): ReactNode {
  const [young] = useState(() => Date.now() - Date.parse(createDate) < 300_000);
  const range = useTimeRange(young ? '5m' : '15m');
  const [search, change] = useUrlState();
  const totals = search.get('chart') === 'totals';
  const query = useApi('jobs.series', { params: { name }, query: range.query }, { refresh: false });
  const actions = (
    <>
      <SegmentedControl
        aria-label="What to chart"
        data={[
          { value: 'rates', label: 'Per second' },
          { value: 'totals', label: 'Totals' },
        ]}
        value={totals ? 'totals' : 'rates'}
        onChange={(chart) => change({ chart })}
      />
      <RangePicker range={range} />
    </>
  );
  return (
    <Panel title="Rows over time" actions={actions}>
      <Loaded query={query}>
        {({ points, revisions }) => (
          <TimeChart
            label="Rows over time"
            range={range}
            points={points}
            format={totals ? formatCount : formatRate}
            series={[
              { label: 'Rows', color: 'brand', value: (point) => (totals ? point.rows : point.throughput) },
              {
                label: 'Bad rows',
                color: 'red',
                value: (point) => (totals ? point.rowsBad : point.badThroughput),
              },
            ]}
            markers={revisions.map(({ revision, date }) => ({ time: date, label: `Revision ${revision}` }))}
          />
        )}
      </Loaded>
    </Panel>
  );
}
