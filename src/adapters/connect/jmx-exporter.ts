import { COUNTER_BEANS, WorkerCounters, type CounterName } from './task-counters.ts';

/**
 * The exporter's default names are `kafka_connect_<type>_<attribute>`, and Strimzi's drop `_metrics` from the type.
 * Exporters since 1.0 cut `_total` from the name of anything but a counter, and add it to a counter's.
 */
const NAMES = new Map<string, CounterName>(
  Object.entries(COUNTER_BEANS).flatMap(([type, attributes]) =>
    attributes.flatMap((attribute) =>
      [type, type.replace('-metrics', '')].map((prefix): [string, CounterName] => [
        `kafka_connect_${prefix}_${attribute.replace(/-total$/, '')}`.replaceAll('-', '_'),
        attribute,
      ]),
    ),
  ),
);

const CLIENT_START = /^kafka_(?:consumer|producer)_(?:app_info_)?start_time_(ms|seconds)$/;
const SERIES = /^(kafka_\w+)\{(.*)\} (\S+)/gm;

function labelsOf(text: string): Record<string, string | undefined> {
  const pairs = text.matchAll(/(\w+)="((?:[^"\\]|\\.)*)"/g);
  return Object.fromEntries(
    [...pairs].map(([, name, value]) => [
      name!.toLowerCase().replace('_', ''),
      value!.replace(/\\(.)/g, '$1'),
    ]),
  );
}

export function parseExporter(text: string): WorkerCounters {
  const counters = new WorkerCounters();
  for (const [, name = '', labels = '', value] of text.matchAll(SERIES)) {
    const counter = NAMES.get(name.replace(/_total$/, ''));
    const unit = counter ? undefined : CLIENT_START.exec(name)?.[1];
    if (!counter && !unit) continue;
    const { connector, task, clientid } = labelsOf(labels);
    if (counter && connector) counters.set(connector, Number(task), counter, Number(value));
    if (unit && clientid) counters.setClientStart(clientid, Number(value) * (unit === 'ms' ? 1 : 1000));
  }
  return counters;
}
