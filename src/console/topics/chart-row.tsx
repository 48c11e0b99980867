import './chart-row.css';
import { SimpleGrid } from '@mantine/core';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { SeriesStyle } from '../shared/chart-options.ts';
import { Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { TimeChart } from '../shared/time-chart.tsx';
import { RangePicker, type TimeRange } from '../shared/time-range.tsx';

interface Chart<P> extends SeriesStyle {
  format: (value: number) => string;
  value: (point: P) => number | null;
}

interface ChartRowProps<P> {
  range: TimeRange;
  query: UseQueryResult<{ points: P[] }>;
  charts: Chart<P>[];
}

/** Charts of different units side by side, over one range. */
export function ChartRow<P extends { time: string }>({ range, query, charts }: ChartRowProps<P>): ReactNode {
  return (
    <Panel title="Over time" actions={<RangePicker range={range} />}>
      <Loaded query={query}>
        {({ points }) => (
          <SimpleGrid cols={{ base: 1, lg: charts.length }} spacing="xs">
            {charts.map(({ format, ...series }) => (
              <div key={series.label} className="small-chart">
                <TimeChart
                  label={series.label}
                  {...{ range, points, format }}
                  series={[series]}
                  height={160}
                />
              </div>
            ))}
          </SimpleGrid>
        )}
      </Loaded>
    </Panel>
  );
}
