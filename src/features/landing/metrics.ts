import { assetStatuses } from '../../contract/landing/asset.ts';
import type { Watch, Zone } from '../../contract/landing/zone.ts';
import { renderMetrics, type MetricFamily } from '../../platform/metrics.ts';

export function landingMetrics(zones: Zone[]): Promise<string> {
  const family = (name: string, help: string, value: (watch: Watch) => number | null): MetricFamily => ({
    name: `heddle_landing_${name}`,
    help,
    series: zones.map(({ name: zone, watch, disabled }) => [
      { zone },
      watch && !disabled ? value(watch) : null,
    ]),
  });
  return renderMetrics([
    {
      name: 'heddle_landing_assets',
      help: "The zone's assets in each status.",
      series: zones.flatMap(({ name: zone, assets }) =>
        assetStatuses.map((status): MetricFamily['series'][number] => [{ zone, status }, assets[status]]),
      ),
    },
    family('up', "1 when the zone's folder could be listed.", ({ error }) => Number(error === null)),
    family('waiting_files', 'Files in the folder that are not registered yet.', ({ waiting }) => waiting),
    family(
      'stuck_files',
      'Files that cannot be read, copied or removed, up to 20.',
      ({ stuck }) => stuck.length,
    ),
    family('watch_seconds', 'How long the last look at the folder took.', ({ seconds }) => seconds),
    family('last_watch_timestamp_seconds', 'When that was.', ({ date }) => Date.parse(date) / 1000),
  ]);
}
