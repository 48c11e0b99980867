import type { KafkaCluster } from '../../../adapters/kafka/index.ts';
import type { EngineSpec } from '../../../contract/engines.ts';
import type { Platform } from '../../../platform/feature.ts';
import type { Health } from '../../health/index.ts';
import type { Count, Subject } from '../../jobs/index.ts';
import { isTolerant } from '../config.ts';
import { Breaker } from './breaker.ts';
import { CounterReader, counterReadingOf, type AgentReadings } from './counter-reader.ts';
import { mayDropRecords, type Flow } from './flow.ts';
import { advanceLedger, type Ledger } from './ledger.ts';
import { OffsetReader } from './offset-reader.ts';

/** Takes the readings of all of an engine's connectors, and advances their ledgers. */
export class RowCounter {
  readonly #engine: EngineSpec;
  readonly #parts: { platform: Platform; health: Health };
  readonly #counters: CounterReader;
  readonly #offsets = new OffsetReader();
  readonly #kafkaBreaker = new Breaker();

  constructor(engine: EngineSpec, parts: { platform: Platform; health: Health }) {
    this.#engine = engine;
    this.#parts = parts;
    this.#counters = new CounterReader(engine.config);
  }

  /** Commits are read before the counters, and end offsets after them: if the two are equal, nothing moved in between. */
  async count(
    subjects: (Subject & { flow: Flow })[],
    kafka: KafkaCluster | undefined,
    signal: AbortSignal,
  ): Promise<Count[]> {
    const ledgers = subjects.map(({ ledger }) => ledger as Ledger | undefined);
    const asked = subjects.map(({ flow, job }, index) => ({
      flow,
      tally: ledgers[index]?.offsets ?? null,
      created: Date.parse(job.common.createDate),
    }));
    const commits =
      kafka && subjects.length > 0
        ? await this.#fromKafka(() => this.#offsets.commits(kafka, asked))
        : undefined;
    const agents = await this.#readAgents(subjects, signal);
    const offsets = commits && (await this.#fromKafka(() => this.#offsets.read(kafka!, asked, commits)));

    return subjects.map(({ flow, observed, held }, index) => {
      const counters = agents && counterReadingOf(agents, flow, observed);
      const starts = [...(counters?.tasks.values() ?? [])].flatMap(({ epoch }) => epoch ?? []);
      const count = advanceLedger(ledgers[index], {
        status: observed?.status,
        isSink: flow.direction === 'sink',
        tolerant: isTolerant(flow.config),
        mayDrop: mayDropRecords(flow.config),
        held,
        counters,
        offsets: offsets?.[index] ?? null,
      });
      return { ...count, since: starts.length > 0 ? new Date(Math.min(...starts)) : null };
    });
  }

  async #readAgents(subjects: Subject[], signal: AbortSignal): Promise<AgentReadings | null> {
    if (!this.#engine.config.metricsUrls?.length) return null;
    const workers = subjects.flatMap(
      ({ observed }) => observed?.tasks.flatMap(({ worker }) => worker ?? []) ?? [],
    );
    const readings = await this.#counters.read(workers, signal);
    signal.throwIfAborted();
    await this.#parts.health.report(
      { source: 'counters', name: this.#engine.name },
      readings.failures[0] ?? null,
    );
    return readings;
  }

  /** An outage of Kafka is reported by the sweep of its system. Here it only makes counts inexact. */
  #fromKafka<T>(read: () => Promise<T>): Promise<T | undefined> {
    return this.#kafkaBreaker.attempt(read).catch((err: unknown) => {
      this.#parts.platform.log.debug({ err, engine: this.#engine.name }, 'offsets could not be read');
      return undefined;
    });
  }
}
