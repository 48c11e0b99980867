import { Button, Group, SegmentedControl } from '@mantine/core';
import { IconZoomReset } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { useUrlState } from './url-state.ts';
import { useNow } from './use-now.ts';

const presets = new Map([
  ['5m', 300],
  ['15m', 900],
  ['1h', 3600],
  ['6h', 21_600],
  ['24h', 86_400],
  ['7d', 604_800],
  ['30d', 2_592_000],
]);
const POINTS = 180;
/** A shorter step would often fall between two sweeps. */
const MIN_STEP_SECONDS = 10;

export interface TimeRange {
  /** The query of a series operation. It moves with the clock, so read it with `refresh: false`. */
  query: { from: string; to: string; step: number };
  /** Null while zoomed in on a fixed range. */
  preset: string | null;
  choose: (preset: string | null) => void;
  zoom: (fromMs: number, toMs: number) => void;
}

/** The range of a page's charts, kept in the URL as `range`, or as `from` and `to` after zooming. */
export function useTimeRange(defaultPreset = '1h'): TimeRange {
  const [search, change] = useUrlState();
  const asked = search.get('range') ?? '';
  const preset = presets.has(asked) ? asked : defaultPreset;
  const seconds = presets.get(preset) ?? 3600;
  const now = useNow(seconds > 3600 ? 60_000 : 4000);
  const fixed = { from: Date.parse(search.get('from') ?? ''), to: Date.parse(search.get('to') ?? '') };
  const zoomed = fixed.from < fixed.to;
  const { from, to } = zoomed ? fixed : { from: now - seconds * 1000, to: now };
  const iso = (ms: number): string => new Date(ms).toISOString();
  const step = Math.min(86_400, Math.max(MIN_STEP_SECONDS, Math.round((to - from) / 1000 / POINTS)));
  return {
    query: { from: iso(from), to: iso(to), step },
    preset: zoomed ? null : preset,
    choose: (range) => change({ range: range ?? asked, from: null, to: null }),
    zoom: (fromMs, toMs) => change({ from: iso(fromMs), to: iso(toMs) }),
  };
}

export function RangePicker({ range }: { range: TimeRange }): ReactNode {
  return (
    <Group gap="xs">
      {range.preset === null && (
        <Button variant="subtle" leftSection={<IconZoomReset size={14} />} onClick={() => range.choose(null)}>
          Reset zoom
        </Button>
      )}
      <SegmentedControl
        aria-label="Time range"
        data={[...presets.keys()]}
        value={range.preset ?? ''}
        onChange={range.choose}
      />
    </Group>
  );
}
