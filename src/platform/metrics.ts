import { Counter, Gauge, Registry } from 'prom-client';

export type Labels = Record<string, string>;

export interface MetricFamily {
  /** A name that ends in `_total` is a counter; any other is a gauge. */
  name: string;
  help: string;
  /** A series whose value is unknown is left out. */
  series: [labels: Labels, value: number | null | undefined][];
}

/** Prometheus's text for values read from stored state. Nothing is kept between scrapes, so no series goes stale. */
export function renderMetrics(families: MetricFamily[]): Promise<string> {
  const registry = new Registry();
  for (const { name, help, series } of families) {
    const known = series.filter((entry): entry is [Labels, number] => entry[1] != null);
    if (!known[0]) continue;
    const options = { name, help, labelNames: Object.keys(known[0][0]), registers: [registry] };
    if (name.endsWith('_total')) {
      const counter = new Counter(options);
      for (const [labels, value] of known) counter.inc(labels, value);
    } else {
      const gauge = new Gauge(options);
      for (const [labels, value] of known) gauge.set(labels, value);
    }
  }
  return registry.metrics();
}
