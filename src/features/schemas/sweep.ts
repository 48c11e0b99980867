import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { remember, type Context, type LiveTopic } from './context.ts';
import { linksOf } from './links.ts';
import type { Registry } from './registries.ts';
import type { KnownSubject } from './store.ts';

/** Subjects read in one sweep: those that are new or gone, and slices of those in use and of all, in turn. */
const URGENT_READS = 500;
const BUSY_READS = 10;
const ROUTINE_READS = 20;
/** A topic written this recently is where a new version is likeliest. */
const BUSY_MS = 10 * 60_000;
const PARALLEL_READS = 4;
/** After this, a sweep starts no further read. */
const READING_MS = 10_000;
/** A read that takes longer is left to finish by itself, so that one subject cannot hold up the others. */
const PATIENCE_MS = 1000;

/**
 * Which subjects to ask for. No registry call lists every subject's latest version reliably, so each is read once
 * and then again in turn. `readOrder` holds those read so far, the longest ago first.
 */
export function dueSubjects(
  { wanted, gone, busy }: { wanted: Set<string>; gone: string[]; busy: Set<string> },
  readOrder: Set<string>,
): string[] {
  const urgent = [...[...wanted].filter((subject) => !readOrder.has(subject)), ...gone];
  const routine = [...readOrder].filter((subject) => wanted.has(subject));
  const inUse = routine.filter((subject) => busy.has(subject));
  return [
    ...new Set([
      ...urgent.slice(0, URGENT_READS),
      ...inUse.slice(0, BUSY_READS),
      ...routine.slice(0, ROUTINE_READS),
    ]),
  ];
}

function busySubjects(subjects: KnownSubject[], topics: LiveTopic[], now: Date): Set<string> {
  const written = topics.filter(({ dataUpdateDate }) => now.getTime() - Number(dataUpdateDate) < BUSY_MS);
  const names = new Set(written.map(({ topic }) => topic));
  const busy = subjects.filter((known) => linksOf(known).some(({ topic }) => names.has(topic)));
  return new Set(busy.map(({ subject }) => subject));
}

/** Keeps the stored subjects of one registry current. It only reads the registry. */
export class SubjectSweep {
  readonly #registry: Registry;
  readonly #context: Context;
  readonly #tenure: AbortSignal;
  readonly #reading = new Set<string>();
  #readOrder = new Set<string>();
  #warned = false;

  constructor(context: Context, registry: Registry, tenure: AbortSignal) {
    this.#tenure = tenure;
    this.#context = context;
    this.#registry = registry;
  }

  async run(signal: AbortSignal): Promise<void> {
    const { store, platform } = this.#context;
    const { system, client } = this.#registry;
    const known = new Map((await store.all(system)).map((one) => [one.subject, one]));
    const { names, complete } = await client.subjects(signal);
    const fresh = names.filter((subject) => !known.has(subject));
    const now = platform.clock.now();
    await store.add(system, fresh, now);
    for (const subject of fresh) {
      known.set(subject, { subject, latest: null, seenIn: [], updateDate: now });
      this.#readOrder.delete(subject);
    }

    const topics = await this.#context.topics.liveTopics(system);
    // A subject is dropped only when the registry says that it has none: a list can be cut, or shift between pages.
    const wanted = new Set(complete ? names : [...this.#likelySubjects(topics), ...known.keys()]);
    const gone = [...known.keys()].filter((subject) => !wanted.has(subject));
    const busy = busySubjects([...known.values()], topics, now);
    const due = dueSubjects({ wanted, gone, busy }, this.#readOrder).filter(
      (subject) => !this.#reading.has(subject),
    );
    const until = performance.now() + READING_MS;
    const outcomes = await pLimit(PARALLEL_READS).map(due, async (subject) => {
      if (signal.aborted || performance.now() > until) return undefined;
      const read = this.#read(subject, known.get(subject) ?? null);
      return Promise.race([read, sleep(PATIENCE_MS, undefined, { ref: false })]);
    });
    this.#readOrder = new Set([...this.#readOrder].filter((subject) => wanted.has(subject)));
    const [first] = outcomes;
    if (outcomes.length > 1 && outcomes.every(Boolean)) throw first;
  }

  /** Gives its failure instead of throwing it. The sweep may have gone on without it. */
  async #read(subject: string, before: KnownSubject | null): Promise<unknown> {
    const { system, client } = this.#registry;
    this.#readOrder.delete(subject);
    this.#readOrder.add(subject);
    this.#reading.add(subject);
    try {
      const now = await client.version(subject, 'latest', this.#tenure);
      return await remember(this.#context, system, subject, { before, now });
    } catch (error) {
      this.#context.platform.log.debug({ system, subject, err: error }, 'a subject could not be read');
      return error;
    } finally {
      this.#reading.delete(subject);
    }
  }

  /** For a registry that does not list everything: the subjects that the topics would have. */
  #likelySubjects(topics: LiveTopic[]): string[] {
    const { system } = this.#registry;
    if (!this.#warned) {
      this.#context.platform.log.warn(
        { system },
        "the registry lists exactly 1,000 subjects and cannot page: raise Apicurio's ccompat.max-subjects",
      );
    }
    this.#warned = true;
    return ['value', 'key'].flatMap((part) => topics.map(({ topic }) => `${topic}-${part}`));
  }
}
