import { setTimeout as sleep } from 'node:timers/promises';
import { ifRefused, PROBE_PREFIX, type ConnectConfig } from '../../adapters/connect/index.ts';
import type { GroupLeader, Position, TopicPartition } from '../../adapters/kafka/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Site } from '../connect/index.ts';
import { nextOffsets } from './backlog.ts';
import { SinkFailure } from './evidence.ts';

const CLIENT_ID = 'heddle-probe';
const POLL_MS = 100;
const START_LIMIT_MS = 90_000;
/** A restart leaves the last status in place for a moment. One that is still FAILED after this has failed again. */
const STALE_STATUS_MS = 20_000;
/** The time between rebalances. It doubles while nothing moves. */
const SLICES_MS = [500, 1000, 2000, 4000];

export interface Trial {
  /** The group's offset on the partition, before and after. */
  from: number;
  reached: number;
  /** Set if the task failed. */
  trace: string | null;
}

function probeConfig({ config, connector, group, manifest }: Site): ConnectConfig {
  const kept = Object.entries(config).filter(([key]) => !key.startsWith('consumer.override.group.'));
  return {
    ...Object.fromEntries(kept),
    ...manifest?.singleRecordConfig,
    name: PROBE_PREFIX + connector,
    'tasks.max': '1',
    'errors.retry.timeout': '0',
    'consumer.override.client.id': CLIENT_ID,
    'consumer.override.group.id': group,
    'consumer.override.group.protocol': 'classic',
    'consumer.override.partition.assignment.strategy': 'org.apache.kafka.clients.consumer.RangeAssignor',
    'consumer.override.heartbeat.interval.ms': '100',
    'consumer.override.session.timeout.ms': '10000',
    'consumer.override.max.poll.records': '1',
    // As Heddle reads. Otherwise the refusal of an aborted record would be blamed on the next committed one.
    'consumer.override.isolation.level': 'read_committed',
  };
}

/**
 * A copy of a stopped sink that takes one record at a time. It is in the sink's own consumer group, so what it writes
 * is the sink's progress, and Heddle leads that group, so it reads only the partition that it is given.
 */
export class Probe {
  readonly #site: Site;
  readonly #name: string;
  readonly #leader: GroupLeader;
  readonly #signal: AbortSignal;
  #created = false;

  constructor(site: Site, leader: GroupLeader, signal: AbortSignal) {
    this.#site = site;
    this.#name = PROBE_PREFIX + site.connector;
    this.#leader = leader;
    this.#signal = signal;
  }

  /**
   * Runs until the offset is at least `target`, nothing moves any more, or the task fails. The task is a new one that
   * never sees another partition, because a sink may report a failure only with the record after it.
   */
  async trial(target: Position): Promise<Trial> {
    const member = await this.#freshTask();
    const from = await this.#offsetOf(target);
    let reached = from;
    let trace: string | null = null;
    for (let idle = 0; trace === null && reached < target.offset && idle < SLICES_MS.length;) {
      // A worker commits once a minute by default, but also at every rebalance.
      await this.#leader.give(member, target);
      const now = await this.#offsetOf(target);
      idle = now > reached ? 0 : idle;
      reached = now;
      if (reached < target.offset) trace = await this.#failureWithin(SLICES_MS[idle++]!);
    }
    await this.#leader.takeBack();
    return { from, reached: await this.#offsetOf(target), trace };
  }

  /** Gives the task's member id. */
  async #freshTask(): Promise<string> {
    const { client } = this.#site;
    const old = await this.#leader.followers();
    const traceBefore = this.#created ? (await this.#status()).trace : null;
    if (this.#created) await client.restart(this.#name, false, this.#signal);
    else await client.create(this.#name, probeConfig(this.#site), 'RUNNING', this.#signal);
    this.#created = true;
    for (const began = performance.now(); performance.now() < began + START_LIMIT_MS; await this.#pause()) {
      const { running, trace } = await this.#status();
      const member = (await this.#leader.followers()).find(
        (id) => id.startsWith(CLIENT_ID) && !old.includes(id),
      );
      if (running && member !== undefined) return member;
      const isStale = trace === traceBefore && performance.now() < began + STALE_STATUS_MS;
      if (trace !== null && !isStale && member === undefined)
        throw new SinkFailure('The sink does not start', trace);
    }
    throw new HeddleError('unavailable', `The sink did not start within ${START_LIMIT_MS / 1000} s.`);
  }

  async #failureWithin(ms: number): Promise<string | null> {
    for (const until = performance.now() + ms; performance.now() < until;) {
      await this.#pause();
      const { trace } = await this.#status();
      if (trace !== null) return trace;
    }
    return null;
  }

  async #status(): Promise<{ running: boolean; trace: string | null }> {
    const status = await this.#site.client.status(this.#name, this.#signal).catch(ifRefused(404));
    const failed = status && [status.connector, ...status.tasks].find(({ state }) => state === 'FAILED');
    return { running: status?.tasks[0]?.state === 'RUNNING', trace: failed ? (failed.trace ?? '') : null };
  }

  async #offsetOf(partition: TopicPartition): Promise<number> {
    return (await nextOffsets(this.#site, [partition]))[0]!.offset;
  }

  #pause(): Promise<void> {
    return sleep(POLL_MS, undefined, { signal: this.#signal });
  }
}
