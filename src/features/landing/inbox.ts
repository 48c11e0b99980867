import { mkdir } from 'node:fs/promises';
import pLimit from 'p-limit';
import { joinKeys, storageFailure, type FileInfo, type Storage } from '../../adapters/storage/index.ts';
import { DEFAULT_STABLE_SECONDS, type Watch, type ZoneSpec } from '../../contract/landing/zone.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import { baseOf, isPartial, rawOf } from './places.ts';
import { laneOf, type Routing } from './router.ts';

const LOOKS_AT_ONCE = 8;
const REST_MS = 15_000;
const STUCK_SHOWN = 20;

/** A file that is not registered yet, as it was when it was first seen so. */
export interface Sighting extends FileInfo {
  path: string;
  since: number;
  lane: string;
  /** The one in its name, or 0. */
  date: number;
}

/**
 * The files below a base path that are not registered. One is complete when it has stayed the same for long enough by
 * Heddle's own clock: its modification time may be anything. Each is looked at once here, and again when it is read.
 */
export class Inbox {
  readonly #zone: ZoneSpec;
  readonly #storage: Storage;
  readonly #clock: Clock;
  #sightings = new Map<string, Sighting>();
  readonly #troubles = new Map<string, { reason: string; until: number }>();
  /** By lane, those that may be complete, oldest first. */
  queues = new Map<string, Sighting[]>();

  constructor(zone: ZoneSpec, storage: Storage, clock: Clock) {
    this.#zone = zone;
    this.#storage = storage;
    this.#clock = clock;
  }

  get found(): Pick<Watch, 'waiting' | 'stuck'> {
    const stuck = [...this.#troubles].slice(0, STUCK_SHOWN).map(([path, { reason }]) => ({ path, reason }));
    return { waiting: this.#sightings.size, stuck };
  }

  /** Makes a local folder, for people to drop files in. */
  async prepare(): Promise<void> {
    const folder = await this.#storage.pathOf?.(baseOf(this.#zone));
    if (folder === undefined) return;
    await mkdir(folder, { recursive: true }).catch((error: unknown) => {
      throw storageFailure(`create ${folder}`, error);
    });
  }

  /** Throws if the base path cannot be listed. */
  async scan(
    isTaken: (path: string) => boolean,
    route: (path: string) => Routing,
    signal: AbortSignal,
  ): Promise<void> {
    this.queues = new Map();
    const listed = new Set<string>();
    const paths = (await this.#walk('', listed, signal)).filter((path) => !isTaken(path));
    for (const path of this.#troubles.keys()) if (!listed.has(path)) this.#troubles.delete(path);
    const unseen = paths.filter((path) => !this.#sightings.has(path));
    await pLimit(LOOKS_AT_ONCE).map(unseen, (path) =>
      this.attempt(path, () => this.#look(path, route, signal), signal),
    );

    const sightings = paths.flatMap((path) => this.#sightings.get(path) ?? []);
    this.#sightings = new Map(sightings.map((sighting) => [sighting.path, sighting]));
    const latest = +this.#clock.now() - (this.#zone.stableSeconds ?? DEFAULT_STABLE_SECONDS) * 1000;
    const ripe = sightings.filter(({ since }) => since <= latest);
    for (const sighting of ripe.sort((a, b) => a.date - b.date || +a.modified - +b.modified)) {
      if (!this.queues.has(sighting.lane)) this.queues.set(sighting.lane, []);
      this.queues.get(sighting.lane)!.push(sighting);
    }
  }

  /** Hands over a file's content unless the file has changed. The content throws at its end if it does meanwhile. */
  take(
    { path, version }: Sighting,
    keep: (content: AsyncIterable<Uint8Array>) => Promise<unknown>,
    signal: AbortSignal,
  ): Promise<void> {
    const [storage, key] = [this.#storage, this.#keyOf(path)];
    let changed = false;
    const hasChanged = async (): Promise<boolean> =>
      (changed = (await storage.stat(key, signal))?.version !== version);
    async function* content(): AsyncGenerator<Uint8Array> {
      yield* (await storage.read(key, signal)) ?? [];
      if (await hasChanged()) throw new Error('It changed while it was read.');
    }
    const work = async (): Promise<void> => {
      if (!(await hasChanged()))
        await keep(content()).catch((error: unknown) => {
          if (!changed) throw error;
        });
    };
    return this.attempt(path, work, signal).finally(() => this.#sightings.delete(path));
  }

  /** Works on one file. A failure is noted, and gives that file a rest. It rejects only once `signal` has aborted. */
  async attempt(path: string, work: () => Promise<void>, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    if (+this.#clock.now() < (this.#troubles.get(path)?.until ?? 0)) return;
    try {
      await work();
      this.#troubles.delete(path);
    } catch (error) {
      signal.throwIfAborted();
      this.#troubles.set(path, { reason: messageOf(error), until: +this.#clock.now() + REST_MS });
    }
  }

  #keyOf(path: string): string {
    return joinKeys(baseOf(this.#zone), path);
  }

  async #look(path: string, route: (path: string) => Routing, signal: AbortSignal): Promise<void> {
    const info = await this.#storage.stat(this.#keyOf(path), signal);
    if (!info && path.includes('\uFFFD'))
      throw new HeddleError('invalid', 'Its name is not UTF-8. Rename it.');
    if (!info) return;
    const routing = route(path);
    const since = +this.#clock.now();
    this.#sightings.set(path, { ...info, path, since, lane: laneOf(routing), date: Number(routing.date) });
  }

  /** Gives the files, and adds them and the folders to `listed`. A link is not followed: its files are somebody else's. */
  async #walk(folder: string, listed: Set<string>, signal: AbortSignal): Promise<string[]> {
    const [files, folders]: [string[][], string[]] = [[[]], []];
    for await (const { name, kind, link } of this.#storage.list(this.#keyOf(folder), '', signal)) {
      const path = joinKeys(folder, name);
      if (link || isPartial(name) || (kind === 'folder' && this.#keyOf(path) === rawOf(this.#zone))) continue;
      listed.add(path);
      (kind === 'file' ? files[0]! : folders).push(path);
    }
    for (const path of folders)
      await this.attempt(path, async () => void files.push(await this.#walk(path, listed, signal)), signal);
    return files.flat();
  }
}
