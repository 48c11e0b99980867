import { MetricsAgent, type TaskCounters, type WorkerCounters } from '../../../adapters/connect/index.ts';
import type { EngineConfig } from '../../../contract/engines.ts';
import type { Observed } from '../../jobs/index.ts';
import { isTolerant } from '../config.ts';
import { Breaker } from './breaker.ts';
import type { Amounts, CounterReading, TaskReading } from './counter-tally.ts';
import type { Flow } from './flow.ts';

export interface AgentReadings {
  workers: WorkerCounters[];
  failures: unknown[];
}

/** One URL for each worker's host where a URL has `{workerHost}`. A worker's id is `host:port`. */
export function agentUrls(templates: string[], workerIds: string[]): string[] {
  const hosts = [...new Set(workerIds)].flatMap((id) => /^([\w.-]+|\[[\da-f:]+\]):\d+$/i.exec(id)?.[1] ?? []);
  const urls = templates.flatMap((url) =>
    url.includes('{workerHost}') ? hosts.map((host) => url.replaceAll('{workerHost}', host)) : url,
  );
  return [...new Set(urls)];
}

/**
 * `total-records-skipped` misses the records that a sink reports itself, which it was also handed.
 * `total-record-failures` has them all, but counts each retry too.
 */
function amountsOf(counters: TaskCounters, { direction, config }: Flow): Amounts | undefined {
  const skipped = counters['total-records-skipped'] ?? 0;
  const failures = counters['total-retries'] ? 0 : (counters['total-record-failures'] ?? 0);
  const bad = isTolerant(config)
    ? Math.max(skipped, failures, counters['deadletterqueue-produce-requests'] ?? 0)
    : skipped;
  const [seen, passed] =
    direction === 'sink'
      ? [counters['sink-record-read-total'], counters['sink-record-send-total']]
      : [counters['source-record-poll-total'], counters['source-record-write-total']];
  if (seen === undefined || passed === undefined) return undefined;
  return { seen, bad, rows: direction === 'sink' ? passed - (bad - skipped) : passed };
}

/** A task that is moving may show on two workers for a moment. The one that started it last counts. */
export function counterReadingOf(
  { workers, failures }: AgentReadings,
  flow: Flow,
  observed: Observed | undefined,
): CounterReading {
  const client = flow.direction === 'sink' ? 'consumer' : 'producer';
  const tasks = new Map<number, TaskReading>();
  // With no connector on the engine, what an agent still reports is a deleted one's.
  for (const worker of observed ? workers : []) {
    for (const [id, counters] of worker.connectors.get(flow.connector) ?? []) {
      const amounts = amountsOf(counters, flow);
      const epoch = worker.clientStarts.get(`connector-${client}-${flow.connector}-${id}`) ?? null;
      if (amounts && (epoch ?? 0) >= (tasks.get(id)?.epoch ?? 0)) tasks.set(id, { ...amounts, epoch });
    }
  }
  const states = new Map(observed?.tasks.map(({ id, state }) => [id, state]));
  return { tasks, states, allAgentsRead: failures.length === 0 };
}

/** Reads every agent of an engine, one request each. */
export class CounterReader {
  readonly #config: EngineConfig;
  #agents = new Map<string, { agent: MetricsAgent; breaker: Breaker }>();

  constructor(config: EngineConfig) {
    this.#config = config;
  }

  async read(workerIds: string[], signal: AbortSignal): Promise<AgentReadings> {
    const { metricsUrls = [], metricsAuth } = this.#config;
    this.#agents = new Map(
      agentUrls(metricsUrls, workerIds).map((url) => [
        url,
        this.#agents.get(url) ?? { agent: new MetricsAgent({ ...metricsAuth, url }), breaker: new Breaker() },
      ]),
    );
    const results = await Promise.allSettled(
      [...this.#agents.values()].map(({ agent, breaker }) => breaker.attempt(() => agent.read(signal))),
    );
    return {
      workers: results.flatMap((result) => (result.status === 'fulfilled' ? result.value : [])),
      failures: results.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : [])),
    };
  }
}
