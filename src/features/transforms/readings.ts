import { LRUCache } from 'lru-cache';
import { hasEnded, type FlinkClient } from '../../adapters/flink/index.ts';
import type { Reading } from './counts.ts';
import type { Sighting } from './status.ts';
import { flinkIdOf, type Deployment } from './store.ts';

const SINK_METRIC = /^(?!.*Committer\.)(?:Sink__.*|.*__Writer)\.numRecordsIn$/;
const ENDED = "Flink's metrics went with the job, so its last rows may be missing from the count.";

/** Before anything has run, a query's counts are known to be zero. */
export function blankReading({ lineage }: Deployment): Reading {
  return { lineage: String(lineage), rows: 0, rowsBad: 0, atRisk: 0, doubt: null };
}

/** What the runner has committed to Kafka over the transform's whole life. */
export async function readTallies(
  flink: FlinkClient,
  deployment: Deployment,
  signal: AbortSignal,
): Promise<Reading> {
  const accumulators = await flink.accumulators(flinkIdOf(deployment), signal);
  const read = (name: string): number => Number(accumulators.get(`heddle.${name}`) ?? 0);
  return {
    ...blankReading(deployment),
    rows: read('rows'),
    rowsBad: read('rowsBad'),
    atRisk: read('rowsAtRisk') + read('rowsBadAtRisk'),
  };
}

/** Counts what the sinks of any program are handed, from Flink's own metrics. */
export class SinkMeter {
  readonly #flink: FlinkClient;
  /** By job: the metrics of its sinks, by vertex. Their names have numbers that change with each submission. */
  readonly #metrics = new LRUCache<string, [vertex: string, names: string[]][]>({ max: 5000 });

  constructor(flink: FlinkClient) {
    this.#flink = flink;
  }

  /** Undefined until Flink has fetched the metrics. */
  async read({ job, failures }: Sighting, signal: AbortSignal): Promise<Reading | undefined> {
    // The metrics begin at zero after each failure.
    const blank = { lineage: `${job.jid}/${failures[0]?.timestamp ?? 0}`, rows: 0, rowsBad: null, atRisk: 0 };
    if (hasEnded(job)) return { ...blank, doubt: ENDED };
    const sinks = this.#metrics.get(job.jid) ?? (await this.#discover(job.jid, signal));
    const sums = await Promise.all(
      sinks.map(([vertex, names]) => this.#flink.metrics(job.jid, vertex, names, signal)),
    );
    if (sums.flat().length === 0) return undefined;
    return { ...blank, rows: sums.flat().reduce((total, { sum = 0 }) => total + sum, 0), doubt: null };
  }

  async #discover(id: string, signal: AbortSignal): Promise<[string, string[]][]> {
    const sinks: [string, string[]][] = [];
    for (const vertex of (await this.#flink.details(id, signal)).vertices) {
      const all = await this.#flink.metrics(id, vertex.id, [], signal);
      if (all.length === 0) return [];
      const names = all.map((metric) => metric.id).filter((name) => SINK_METRIC.test(name));
      if (names.length > 0) sinks.push([vertex.id, names]);
    }
    if (sinks.length > 0) this.#metrics.set(id, sinks);
    return sinks;
  }
}
