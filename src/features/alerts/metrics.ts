import type { AlertChannel } from '../../contract/alerts/channel.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import type { AlertCount } from './alert-store.ts';

export function alertMetrics(counts: AlertCount[], channels: AlertChannel[]): Promise<string> {
  return renderMetrics([
    {
      name: 'heddle_alerts',
      help: 'The alerts of a rule that are firing or pending.',
      series: counts.map(({ count, ...labels }) => [labels, count]),
    },
    {
      name: 'heddle_alert_channel_up',
      help: 'Whether the last request to the channel worked.',
      series: channels.map(({ name, error, lastSuccess }) => [
        { channel: name },
        error ? 0 : lastSuccess ? 1 : null,
      ]),
    },
    {
      name: 'heddle_alert_notifications_waiting',
      help: 'Notifications that the channel has yet to take.',
      series: channels.map(({ name, waiting }) => [{ channel: name }, waiting]),
    },
  ]);
}
