import { randomUUID } from 'node:crypto';
import pRetry from 'p-retry';
import type { KafkaCluster, RecordPosition } from '../../adapters/kafka/index.ts';
import type {
  Conflict,
  DismissRequest,
  DismissResult,
  ReplayRequest,
  ReplayResult,
} from '../../contract/dead-letters/replay.ts';
import type { RetryRequest, RetryResult } from '../../contract/pipelines/tables.ts';
import { pointer } from '../../contract/problem.ts';
import { hasCode, HeddleError, messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Lease } from '../../platform/lease.ts';
import type { Records } from '../records/index.ts';
import type { Systems } from '../systems/index.ts';
import { deliver, endsOf, findDelivered, intentOf, isRefusal } from './delivery.ts';
import type { LetterStore } from './letter-store.ts';
import type { RowOf } from './newer-records.ts';
import { planReplay, type ReplayPlan } from './replay-plan.ts';
import type { Interruption, OpenReplay, ReplayStore } from './replay-store.ts';
import { namedLetters } from './selection.ts';
import { catchUp } from './shelves.ts';
import type { LetterSource } from './source.ts';

const CATCH_UP_MS = 10_000;
/** Longer than a dead server's lease lasts. */
const TURN_WAIT_MS = 15_000;
/** A write that waits for a slow replica appears once that is dropped, which takes a broker up to 45 s by default. */
const LATE_WRITE_MS = 60_000;
const CONFLICTS_SHOWN = 100;

export interface Asker {
  /** What the replay is listed under. */
  jobId: string;
  by: string;
  signal: AbortSignal;
}

function refusal(conflicts: Conflict[], { items = [] }: ReplayRequest): HeddleError {
  const errors = conflicts.slice(0, CONFLICTS_SHOWN).map(({ id, message }) => {
    const index = items.findIndex((item) => item.id === id);
    return { path: index < 0 ? '' : pointer(['items', index]), message: id ? `${id}: ${message}` : message };
  });
  const more = conflicts.length > 1 ? ` (and ${conflicts.length - 1} more)` : '';
  return new HeddleError('conflict', `Nothing was replayed. ${errors[0]!.message}${more}`, {
    errors,
    hint: 'Dismiss the dead letters that are out of date, replay to another topic, or force it.',
  });
}

function unsettled(why: string): HeddleError {
  return new HeddleError('conflict', `It is not yet known what an earlier replay wrote. ${why}`, {
    hint: 'Try again in a minute.',
  });
}

/** Replays and dismissals. They take turns on each shelf, across servers, so that no letter is written twice. */
export class Replayer {
  readonly #platform: Platform;
  readonly #store: LetterStore;
  readonly #replays: ReplayStore;
  readonly #records: Records;
  readonly #systems: Systems;

  constructor(
    platform: Platform,
    parts: { store: LetterStore; replays: ReplayStore; records: Records; systems: Systems },
  ) {
    this.#platform = platform;
    this.#store = parts.store;
    this.#replays = parts.replays;
    this.#records = parts.records;
    this.#systems = parts.systems;
  }

  replay(source: LetterSource, request: ReplayRequest, asker: Asker): Promise<ReplayResult> {
    return this.#inTurn(source.shelf, asker.signal, async (lease) => {
      const { dryRun = false, force = false } = request;
      const unread = await catchUp(this.#store, source, CATCH_UP_MS);
      const plan = await planReplay(
        { store: this.#store, records: this.#records, source },
        request,
        asker.signal,
      );
      const { outgoing, conflicts, skipped } = plan;
      if (conflicts.length > 0 && !force && !dryRun) throw refusal(conflicts, request);
      const sent = dryRun || outgoing.length === 0 ? null : await this.#send(source, plan, asker, lease);
      const items = outgoing.map(({ id, topic, record, mended }) => {
        const { partition = record.partition ?? null, offset = null } = sent?.written.get(id) ?? {};
        return { id, topic, partition, offset, mended };
      });
      const remaining = request.all ? plan.remaining + unread : 0;
      return { id: sent?.id ?? null, dryRun, replayed: items.length, skipped, remaining, items, conflicts };
    });
  }

  /** Replays changes to rows. One whose row has changed since is dismissed instead, even with `force`. */
  retry(source: LetterSource, request: RetryRequest, rowOf: RowOf, asker: Asker): Promise<RetryResult> {
    const { dryRun = false, force = false } = request;
    return this.#inTurn(source.shelf, asker.signal, async (lease) => {
      const unread = await catchUp(this.#store, source, CATCH_UP_MS);
      const parts = { store: this.#store, records: this.#records, source, rowOf };
      const plan = await planReplay(parts, request, asker.signal);
      const conflicts = plan.conflicts.filter(({ kind }) => kind === 'unchecked');
      if (conflicts[0] && !force) {
        throw new HeddleError('conflict', `Nothing was retried. ${conflicts[0].message}`, {
          hint: 'Update the rows in the source, which sends them anew, and dismiss these; or force it.',
        });
      }
      const superseded = new Set(plan.conflicts.flatMap(({ id }) => id ?? []));
      const outgoing = plan.outgoing.filter(({ id }) => !superseded.has(id));
      if (!dryRun) {
        asker.signal.throwIfAborted();
        const outdated = { shelf: source.shelf, status: ['OPEN' as const], ids: [...superseded] };
        await this.#store.close(outdated, 'DISMISSED', { date: this.#platform.clock.now(), by: asker.by });
        if (outgoing.length > 0) await this.#send(source, { ...plan, outgoing, conflicts }, asker, lease);
      }
      const remaining = request.all ? plan.remaining + unread : 0;
      return {
        dryRun,
        retried: outgoing.length,
        superseded: superseded.size,
        skipped: plan.skipped,
        remaining,
      };
    });
  }

  dismiss(
    source: LetterSource,
    { items, cause, dryRun = false }: DismissRequest,
    asker: Asker,
  ): Promise<DismissResult> {
    const { shelf } = source;
    return this.#inTurn(shelf, asker.signal, async () => {
      await catchUp(this.#store, source, CATCH_UP_MS);
      const ids = items && (await namedLetters(this.#store, shelf, items)).map(({ id }) => id);
      const open = { shelf, status: ['OPEN' as const], ids, cause };
      const closed = { date: this.#platform.clock.now(), by: asker.by };
      return {
        dryRun,
        dismissed: await (dryRun ? this.#store.count(open) : this.#store.close(open, 'DISMISSED', closed)),
      };
    });
  }

  /** Closes the replays that a dead server or a failed write left running, without waiting for anyone to ask again. */
  async settleAbandoned(signal: AbortSignal): Promise<void> {
    for (const shelf of await this.#replays.shelvesWithRunning()) {
      const lease = await this.#platform.leases.take(`dead-letters/${shelf}`);
      if (!lease) continue;
      await this.#settleAll(shelf, signal)
        .catch((err: unknown) =>
          this.#platform.log.warn({ err, shelf }, 'a broken-off replay is still unsettled'),
        )
        .finally(() => lease.release());
    }
  }

  async #inTurn<T>(shelf: string, signal: AbortSignal, work: (lease: AbortSignal) => Promise<T>): Promise<T> {
    const take = async (): Promise<Lease> => {
      const lease = await this.#platform.leases.take(`dead-letters/${shelf}`);
      if (lease) return lease;
      throw new HeddleError('conflict', 'Another replay of these dead letters is in progress.');
    };
    // No abort signal here: an abort just after the lease was taken would leave it held.
    const lease = await pRetry(take, {
      retries: Infinity,
      minTimeout: 50,
      maxTimeout: 500,
      maxRetryTime: TURN_WAIT_MS,
    });
    try {
      await this.#settleAll(shelf, signal);
      return await work(lease.signal);
    } finally {
      await lease.release();
    }
  }

  /** Goes on if the caller goes away, and stops only if the lease is lost. */
  async #send(
    { kafka, system, shelf }: LetterSource,
    { outgoing, conflicts }: ReplayPlan,
    { jobId, by }: Asker,
    lease: AbortSignal,
  ): Promise<{ id: string; written: Map<string, RecordPosition> }> {
    const replay: OpenReplay = {
      _id: randomUUID(),
      jobId,
      date: this.#platform.clock.now(),
      by,
      status: 'RUNNING',
      topics: [...new Set(outgoing.map(({ topic }) => topic))],
      replayed: 0,
      mended: 0,
      forced: conflicts.length > 0,
      error: null,
      intent: { system, shelf, ...(await intentOf(kafka, outgoing)) },
    };
    await this.#replays.begin(replay);
    const written = await deliver(kafka, outgoing, lease).catch(async (error: unknown) => {
      const interruption = this.#interruption(messageOf(error), isRefusal(error) ? 0 : LATE_WRITE_MS);
      // If it cannot be settled now it stays RUNNING, and holds up the next one.
      await this.#settle(kafka, replay, interruption, lease).catch(() => {});
      throw error;
    });
    await this.#end(replay, new Set(written.keys()), null);
    return { id: replay._id, written };
  }

  async #settleAll(shelf: string, signal: AbortSignal): Promise<void> {
    for (const replay of await this.#replays.running(shelf)) {
      await this.#settle(
        await this.#systems.kafka(replay.intent.system),
        replay,
        replay.intent.interruption ?? this.#interruption('It was broken off.', LATE_WRITE_MS),
        signal,
      );
    }
  }

  #interruption(error: string, waitMs: number): Interruption {
    return { error, quietDate: new Date(this.#platform.clock.now().getTime() + waitMs) };
  }

  /** Throws `conflict`, and leaves the replay RUNNING, while a record that was not found may still turn up. */
  async #settle(
    kafka: KafkaCluster,
    replay: OpenReplay,
    known: Interruption,
    signal: AbortSignal,
  ): Promise<void> {
    const { _id: id, intent } = replay;
    const isQuiet = this.#platform.clock.now() >= known.quietDate;
    const interruption = isQuiet && !known.ends ? { ...known, ends: await endsOf(kafka, intent) } : known;
    await this.#replays.interrupt(id, interruption);
    const written = await findDelivered(kafka, { ...intent, interruption }, signal).catch(
      (error: unknown) => {
        throw hasCode(error, 'conflict') ? unsettled(error.message) : error;
      },
    );
    if (!isQuiet && written.size < intent.writes.length)
      throw unsettled('Kafka may still take its last write.');
    await this.#end(replay, written, known.error);
  }

  /** The letters are marked first, so that a crash in between leaves the replay to be settled again. */
  async #end(
    { _id: replayId, date, by, intent }: OpenReplay,
    written: Set<string>,
    error: string | null,
  ): Promise<void> {
    await this.#store.close({ shelf: intent.shelf, ids: [...written] }, 'REPLAYED', { date, by, replayId });
    const isWhole = written.size === intent.writes.length;
    await this.#replays.end(replayId, {
      status: isWhole ? 'SUCCEEDED' : 'FAILED',
      replayed: written.size,
      mended: intent.writes.filter(({ id, mended }) => mended && written.has(id)).length,
      error: isWhole ? null : error,
    });
  }
}
