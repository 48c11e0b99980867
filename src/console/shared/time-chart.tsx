import 'uplot/dist/uPlot.min.css';
import { Center, useComputedColorScheme } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { useEffect, useRef, type ReactNode } from 'react';
import uPlot from 'uplot';
import { chartOptions, type ChartState, type Marker, type SeriesStyle } from './chart-options.ts';
import { formatCompact, formatTime } from './format.ts';
import type { TimeRange } from './time-range.tsx';

interface Series<P> extends SeriesStyle {
  /** Null is unknown, and leaves a gap. */
  value: (point: P) => number | null;
}

interface TimeChartProps<P> {
  /** Names the chart for screen readers. */
  label: string;
  range: TimeRange;
  points: P[];
  series: Series<P>[];
  markers?: Marker[];
  format?: (value: number) => string;
  height?: number;
}

function describe<P>({
  label,
  points,
  series,
  markers = [],
  format = formatCompact,
}: TimeChartProps<P>): string {
  const lines = series.map(({ label: name, value }) => {
    const known = points.map(value).filter((number) => number !== null);
    const latest = known.at(-1);
    return latest === undefined
      ? `${name}: unknown`
      : `${name}: latest ${format(latest)}, highest ${format(Math.max(...known))}`;
  });
  return [label, ...lines, ...markers.map((mark) => `${mark.label} at ${formatTime(mark.time)}`)].join('. ');
}

/** Lines over time, from zero. Dragging across the chart zooms the range. */
export function TimeChart<P extends { time: string }>(props: TimeChartProps<P>): ReactNode {
  const { range, points, series, markers = [], format = formatCompact, height = 220 } = props;
  const scheme = useComputedColorScheme('light', { getInitialValueInEffect: false });
  const { ref: frame, width } = useElementSize<HTMLDivElement>();
  const target = useRef<HTMLDivElement>(null);
  const plot = useRef<uPlot>(null);
  const state = useRef<ChartState>(null);
  const styles = JSON.stringify(series.map(({ label, color }) => ({ label, color })));

  // These three effects depend on their order: the state, then the plot that reads it, then the plot's data.
  useEffect(() => {
    const [fromMs, toMs] = [Date.parse(range.query.from), Date.parse(range.query.to)];
    state.current = { fromMs, toMs, markers, format, zoom: range.zoom };
  });
  useEffect(() => {
    if (!target.current || width === 0) return undefined;
    const options = chartOptions(JSON.parse(styles) as SeriesStyle[], scheme, () => state.current!);
    const created = new uPlot({ ...options, width, height }, undefined, target.current);
    plot.current = created;
    return () => {
      created.destroy();
      plot.current = null;
    };
  }, [styles, scheme, width, height]);
  useEffect(() => {
    plot.current?.setData([
      points.map(({ time }) => Date.parse(time)),
      ...series.map(({ value }) => points.map(value)),
    ]);
  });

  const blank = series.every(({ value }) => points.every((point) => value(point) === null));
  return (
    <div
      ref={frame}
      role="img"
      aria-label={describe(props)}
      style={{ position: 'relative', overflow: 'hidden' }}
    >
      <div ref={target} style={{ minHeight: height + 28, visibility: blank ? 'hidden' : undefined }} />
      {blank && (
        <Center pos="absolute" inset={0} c="dimmed">
          Nothing was measured in this range.
        </Center>
      )}
    </div>
  );
}
