import type { JobSlot } from '../../contract/jobs/job.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { isDatabase, readSlots, type DatabaseSystem, type SlotState } from '../databases/index.ts';
import type { JobResource, Jobs } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { claimOf, readsSlot, slotsToRead, type Claim } from './claim.ts';
import { SlotStore } from './store.ts';
import { slotView } from './view.ts';

/** A reading takes a new connection, and a disk does not fill between two sweeps. */
const SWEEPS_PER_READING = 3;
const MIN_STALE_SECONDS = 90;

export interface WatchedSlot extends SlotState {
  system: string;
  /** Null for a slot that a job has left behind. */
  job: string | null;
  /** False while the system cannot be read. */
  fresh: boolean;
}

/** The log that the replication slots of Debezium jobs hold back. A slot is watched until it is dropped, even without its job. */
export class Slots {
  readonly #platform: Platform;
  readonly #systems: Systems;
  readonly #jobs: Jobs;
  readonly #store: SlotStore;
  readonly #everySeconds: number;

  constructor(platform: Platform, { systems, jobs }: { systems: Systems; jobs: Jobs }) {
    this.#platform = platform;
    this.#systems = systems;
    this.#jobs = jobs;
    this.#store = new SlotStore(platform.db);
    this.#everySeconds = platform.config.pollSeconds * SWEEPS_PER_READING;
    jobs.showSlots((some) => this.#views(some));
  }

  /** From stored state. */
  async watched(): Promise<WatchedSlot[]> {
    const [readings, databases] = await Promise.all([this.#store.all(), this.#databases()]);
    if (readings.size === 0) return [];
    const claims = await this.#claims(await this.#jobs.set.all());
    const staleMs = Math.max(MIN_STALE_SECONDS, this.#everySeconds * 4) * 1000;
    const now = this.#platform.clock.now().getTime();
    return databases.flatMap(({ name: system }) => {
      const { date = null, error, slots = [] } = readings.get(system) ?? {};
      const fresh = !error && date !== null && now - date.getTime() < staleMs;
      return slots.map((slot) => {
        const claim = claims.find((each) => each.system === system && each.name === slot.name);
        return { ...slot, system, fresh, job: claim?.job.name ?? null };
      });
    });
  }

  feature(): Feature {
    return {
      loops: [
        {
          name: 'slots',
          everySeconds: this.#everySeconds,
          keys: () => this.#systemsToRead(),
          begin:
            ({ key }) =>
            (signal) =>
              this.#read(key, signal),
        },
      ],
      metrics: async () => {
        const slots = (await this.watched()).filter(({ fresh, status }) => fresh && status !== 'missing');
        const labels = ({ system, name: slot, job }: WatchedSlot): Record<string, string> => ({
          system,
          slot,
          name: job ?? '',
        });
        return renderMetrics([
          {
            name: 'heddle_slot_retained_bytes',
            help: "The log that a job's replication slot keeps its database from removing.",
            series: slots.map((slot) => [labels(slot), slot.retainedBytes]),
          },
          {
            name: 'heddle_slot_active',
            help: '1 while the slot is being read.',
            series: slots.map((slot) => [labels(slot), Number(slot.active)]),
          },
        ]);
      },
    };
  }

  async #databases(): Promise<DatabaseSystem[]> {
    const systems = (await this.#systems.set.all()).map(({ masked }) => masked);
    return systems.filter(isDatabase).filter(({ type }) => type === 'postgres');
  }

  async #claims(jobs: JobResource[]): Promise<(Claim & { job: JobResource })[]> {
    const readers = jobs.filter(({ masked }) => readsSlot(masked));
    const databases = readers.length > 0 ? await this.#databases() : [];
    return readers.map((job) => ({ ...claimOf(job.masked, databases), job }));
  }

  async #views(jobs: JobResource[]): Promise<Map<string, JobSlot>> {
    const claims = await this.#claims(jobs);
    const readings = claims.length > 0 ? await this.#store.all() : undefined;
    return new Map(
      claims.map(({ job, ...claim }) => [
        job.id,
        slotView(claim, readings?.get(claim.system ?? ''), job.common.ownedBy !== undefined),
      ]),
    );
  }

  async #systemsToRead(): Promise<string[]> {
    const claims = await this.#claims(await this.#jobs.set.all());
    const readings = await this.#store.all();
    return [...new Set([...claims.flatMap(({ system }) => system ?? []), ...readings.keys()])];
  }

  async #read(name: string, signal: AbortSignal): Promise<void> {
    const system = await this.#systems.set.find(name);
    if (system?.spec.type !== 'postgres') return this.#store.drop(name);
    const before = (await this.#store.all()).get(name);
    const wanted = slotsToRead(
      system.spec,
      await this.#claims(await this.#jobs.set.all()),
      before?.slots ?? [],
    );
    if (wanted.length === 0) return this.#store.drop(name);

    const reading = await readSlots(system.spec, wanted, signal).then(
      (slots) => ({ slots, date: this.#platform.clock.now(), error: null }),
      (error: unknown) => {
        signal.throwIfAborted();
        return {
          slots: before?.slots ?? [],
          date: before?.date ?? null,
          error: scrub(messageOf(error), secretsOf(system)),
        };
      },
    );
    await this.#store.save({ _id: name, ...reading });
  }
}
