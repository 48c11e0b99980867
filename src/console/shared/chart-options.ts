import uPlot from 'uplot';
import { formatTime } from './format.ts';

const palettes = {
  light: {
    brand: '#4650c8',
    red: '#d63a41',
    teal: '#0c8f7c',
    orange: '#c96a11',
    gray: '#5d6473',
    grid: '#edeef2',
  },
  dark: {
    brand: '#9aa2f5',
    red: '#ff8187',
    teal: '#4fd1bb',
    orange: '#f6a96c',
    gray: '#9ca2af',
    grid: '#23262e',
  },
};
const FONT_FAMILY = "'Inter Variable', system-ui, sans-serif";

export interface SeriesStyle {
  label: string;
  color: 'brand' | 'red' | 'teal' | 'orange' | 'gray';
}

export interface Marker {
  time: string;
  label: string;
}

/** What changes between draws, read through a function so that the plot need not be built again. */
export interface ChartState {
  fromMs: number;
  toMs: number;
  markers: Marker[];
  format: (value: number) => string;
  zoom: (fromMs: number, toMs: number) => void;
}

function drawMarkers(plot: uPlot, markers: Marker[], color: string): void {
  const { ctx, bbox } = plot;
  const ratio = uPlot.pxRatio;
  ctx.save();
  Object.assign(ctx, { strokeStyle: color, fillStyle: color, lineWidth: ratio });
  Object.assign(ctx, { font: `${11 * ratio}px ${FONT_FAMILY}`, textAlign: 'center', textBaseline: 'bottom' });
  ctx.setLineDash([3 * ratio, 3 * ratio]);
  // Newest first: where labels would overlap, the one that still applies is written.
  let taken = Infinity;
  for (const { time, label } of markers.toSorted((a, b) => b.time.localeCompare(a.time))) {
    const x = Math.round(plot.valToPos(Date.parse(time), 'x', true)) + 0.5;
    if (x < bbox.left || x > bbox.left + bbox.width + 1) continue;
    ctx.beginPath();
    ctx.moveTo(x, bbox.top);
    ctx.lineTo(x, bbox.top + bbox.height);
    ctx.stroke();
    const half = ctx.measureText(label).width / 2 + 3 * ratio;
    if (x + half > taken) continue;
    ctx.fillText(label, x, bbox.top - 3 * ratio);
    taken = x - half;
  }
  ctx.restore();
}

function tickLabel(ms: number, spacingMs: number): string {
  const day = { month: 'short', day: 'numeric' } as const;
  const clock = { hour: '2-digit', minute: '2-digit', hourCycle: 'h23' } as const;
  const date = new Date(ms);
  const midnight = date.getHours() + date.getMinutes() + date.getSeconds() === 0;
  return date.toLocaleString(
    'en-US',
    midnight ? day : { ...clock, ...(spacingMs < 60_000 && { second: '2-digit' }) },
  );
}

export function chartOptions(
  series: SeriesStyle[],
  scheme: 'light' | 'dark',
  state: () => ChartState,
): Omit<uPlot.Options, 'width' | 'height'> {
  const palette = palettes[scheme];
  const axis = { stroke: palette.gray, font: `11px ${FONT_FAMILY}`, ticks: { show: false } };
  // Away from the pointer, the legend shows the newest point.
  const legend =
    (format: (value: number) => string): uPlot.Series.Value =>
    (plot, _, seriesIndex, index) => {
      const value = plot.data[seriesIndex]?.[index ?? plot.data[0].length - 1];
      return value == null ? 'unknown' : format(value);
    };
  return {
    ms: 1,
    padding: [18, 20, 0, 0],
    cursor: { y: false, drag: { x: true, y: false, setScale: false } },
    scales: {
      x: { range: () => [state().fromMs, state().toMs] },
      y: { range: (_plot, _min, max) => [0, max > 0 ? max * 1.1 : 1] },
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: 80,
        grid: { show: false },
        values: (_plot, ticks, _axis, _space, spacing) => ticks.map((tick) => tickLabel(tick, spacing)),
      },
      {
        ...axis,
        space: 36,
        size: (_, labels?: string[]) => 20 + 6.5 * Math.max(3, ...(labels ?? []).map(({ length }) => length)),
        grid: { stroke: palette.grid, width: 1 },
        // Whole-number formats give neighbouring ticks the same text.
        values: (_, ticks) => {
          const { format } = state();
          return ticks.map((tick) =>
            tick % 1 && format(tick) === format(Math.round(tick)) ? '' : format(tick),
          );
        },
      },
    ],
    series: [
      { label: 'Time', value: legend(formatTime) },
      ...series.map(({ label, color }) => ({
        label,
        stroke: palette[color],
        fill: `${palette[color]}1c`,
        width: 1.75,
        points: { show: (plot: uPlot) => plot.data[0].length < 3 },
        value: legend((value) => state().format(value)),
      })),
    ],
    hooks: {
      draw: [(plot) => drawMarkers(plot, state().markers, palette.gray)],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > 4) state().zoom(plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x'));
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
    },
  };
}
