import { json } from 'node:stream/consumers';
import { isDeepStrictEqual } from 'node:util';
import { joinKeys, type Storage } from '../../adapters/storage/index.ts';
import type { Receipt } from '../loads/index.ts';
import { OWN_FOLDER } from './paths.ts';

/** A manifest is needed only until MongoDB has heard of its commit, which the task's next run sees to. */
const KEEP_MS = 7 * 24 * 3600 * 1000;
/** More than a run adds, so that a backlog shrinks. */
const PRUNED_PER_RUN = 5;

export interface StagedFile {
  staged: string;
  /** The key that the task asks for. */
  wanted: string;
  /** The key that it gets: `wanted`, or that with a suffix. */
  key: string;
}

export interface Commit {
  receipt: Receipt;
  replace: boolean;
  files: StagedFile[];
}

/**
 * `fence` is the execution that holds the instance. While it is `open`, nothing is visible. From `publishing` on the load
 * is decided, and whoever holds the instance finishes it. The `published` entry is the manifest.
 */
export type JournalEntry = { fence: number } & (
  { state: 'open' } | { state: 'publishing' | 'published'; commit: Commit }
);

/**
 * What has happened to one instance in a target: numbered entries, each created exclusively and never changed. An
 * execution can add one only if nobody has since it last looked, which is what shuts out a runner that wakes late.
 *
 *     .heddle/<task>/instances/<instance>/<n>.json     the entries
 *     .heddle/<task>/instances/<instance>/<fence>/     an execution's staged files
 *     .heddle/<task>/attempts/<fence>_<instance>       an index by age, for pruning
 */
export class Journal {
  readonly #storage: Storage;
  readonly #taskId: string;
  readonly #instanceId: string;
  readonly #entries: JournalEntry[] = [];

  constructor(storage: Storage, taskId: string, instanceId: string) {
    this.#storage = storage;
    this.#taskId = taskId;
    this.#instanceId = instanceId;
  }

  /** As far as they have been read or written. */
  get entries(): readonly JournalEntry[] {
    return this.#entries;
  }

  stagingFolder(fence: number): string {
    return joinKeys(this.#folder, String(fence));
  }

  /** Catches up with what others have added, and gives the last entry. */
  async read(signal?: AbortSignal): Promise<JournalEntry | undefined> {
    for (let entry; (entry = await this.#readNext(signal));) this.#entries.push(entry);
    return this.#entries.at(-1);
  }

  /** False if another execution has added an entry first. */
  async add(entry: JournalEntry, signal?: AbortSignal): Promise<boolean> {
    if (entry.fence !== this.#entries.at(-1)?.fence) {
      const name = `${String(entry.fence).padStart(16, '0')}_${this.#instanceId}`;
      await this.#storage.create(joinKeys(this.#index, name), '', signal);
    }
    const created = await this.#storage.create(this.#nextKey, `${JSON.stringify(entry)}\n`, signal);
    // A request that was repeated because its answer got lost finds its own entry.
    if (!created && !isDeepStrictEqual(await this.#readNext(signal), entry)) return false;
    this.#entries.push(entry);
    return true;
  }

  /** Removes a few of the task's oldest journals, if they are old enough. */
  async pruneOthers(now: number): Promise<void> {
    let pruned = 0;
    for await (const { name } of this.#storage.list(this.#index, '')) {
      const key = joinKeys(this.#index, name);
      const info = await this.#storage.stat(key);
      if (pruned++ === PRUNED_PER_RUN || !info || now - info.modified.getTime() < KEEP_MS) return;
      const [, fence, instanceId = ''] = /^(\d+)_(.+)$/.exec(name) ?? [];
      const old = new Journal(this.#storage, this.#taskId, instanceId);
      if (instanceId === this.#instanceId) return;
      if (((await old.read())?.fence ?? 0) <= Number(fence)) await this.#storage.clear(old.#folder);
      await this.#storage.remove(key);
    }
  }

  get #index(): string {
    return joinKeys(OWN_FOLDER, this.#taskId, 'attempts');
  }

  get #folder(): string {
    return joinKeys(OWN_FOLDER, this.#taskId, 'instances', this.#instanceId);
  }

  get #nextKey(): string {
    return joinKeys(this.#folder, `${this.#entries.length + 1}.json`);
  }

  async #readNext(signal?: AbortSignal): Promise<JournalEntry | null> {
    const content = await this.#storage.read(this.#nextKey, signal);
    return content && ((await json(content)) as JournalEntry);
  }
}
