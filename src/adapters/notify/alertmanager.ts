import type { Notice } from '../../contract/alerts/alert.ts';
import type { Format } from './format.ts';

/** Alertmanager resolves an alert by itself this long after it last heard of it. A restart of Heddle fits well inside. */
const LIFE_MS = 15 * 60_000;

/** Alertmanager tells alerts apart by their labels alone. The subject's are named as in /metrics. */
function labelsOf({ labels, rule, type, severity, subject }: Notice): Record<string, string | undefined> {
  const own = Object.entries(labels).map(([name, value]): [string, string] => [
    name.replace(/\W/g, '_').replace(/^\d/, '_$&'),
    value,
  ]);
  const { job, task, group, ...rest } = subject;
  return {
    ...Object.fromEntries(own),
    ...rest,
    ...(job !== undefined && { name: job }),
    ...(task !== undefined && { name: task }),
    ...(group !== undefined && { consumergroup: group }),
    alertname: rule,
    condition: type,
    severity,
  };
}

export const alertmanager: Format = {
  path: '/api/v2/alerts',
  batchSize: 500,
  repeatSeconds: 30,
  body: (notices, occasion) =>
    notices.map((notice) => ({
      labels: labelsOf(notice),
      annotations: { summary: notice.summary, description: notice.description ?? undefined },
      startsAt: notice.fireDate,
      endsAt: notice.endDate ?? new Date(occasion.now.getTime() + LIFE_MS).toISOString(),
      generatorURL: occasion.linkTo(notice),
    })),
};
