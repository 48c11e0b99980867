import { setTimeout as sleep } from 'node:timers/promises';
import { openStorage, type Storage, type StorageSystem } from '../../adapters/storage/index.ts';
import type { Watch, ZoneSpec } from '../../contract/landing/zone.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Tenure } from '../../platform/loop.ts';
import { scrubAll, secretsOf, type Resource } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import type { AssetStore } from './asset-store.ts';
import { landingKey, type AssetRecord } from './asset.ts';
import type { Declarations } from './declarations.ts';
import { Inbox, type Sighting } from './inbox.ts';
import type { Loader } from './loader.ts';
import { stagingOf, type Registrar } from './registrar.ts';
import { laneOf, Router } from './router.ts';
import type { WatchStore } from './watch-store.ts';

/** How many files of one lane are under way. The rest stay in the folder, so no step's cost grows with the backlog. */
const WINDOW = 16;
const PAUSE_MS = { least: 50, most: 500 };

export interface WatchParts extends Declarations {
  systems: Systems;
  assets: AssetStore;
  watches: WatchStore;
  registrar: Registrar;
  loader: Loader;
}

/** What lasts until the zone or its system changes. */
interface Site {
  edition: string;
  zone: Resource<ZoneSpec>;
  secrets: string[];
  storage: Storage;
  inbox: Inbox;
  prepared: boolean;
}

const editionOf = (resources: Resource[]): string =>
  resources.map(({ id, revision }) => `${id}/${revision}`).join();

/** Takes the files of one zone through their steps. All that it must not forget is in the assets. */
export class Watcher {
  readonly #platform: Platform;
  readonly #parts: WatchParts;
  readonly #tenure: Tenure;
  /** By lane, the files that are being registered. One after another, which keeps their order. */
  readonly #registering = new Map<string, Sighting[]>();
  #site: Site | undefined;
  #router: { edition: string; router: Router } | undefined;

  constructor(platform: Platform, parts: WatchParts, tenure: Tenure) {
    this.#platform = platform;
    this.#parts = parts;
    this.#tenure = tenure;
    tenure.signal.addEventListener('abort', () => this.#site?.storage.close());
  }

  /** Looks at the folder once, and then moves files on until none is left or the next look is due. */
  async pass(signal: AbortSignal): Promise<void> {
    const site = await this.#open();
    if (!site) return;
    if (!site.zone.masked.disabled) await this.#scan(site, signal);
    const due = performance.now() + this.#platform.config.pollSeconds * 1000;
    for (let pause = PAUSE_MS.least; ;) {
      const { moved, busy } = await this.#turn(site, signal);
      pause = moved ? PAUSE_MS.least : Math.min(pause * 2, PAUSE_MS.most);
      if (!busy || performance.now() >= due) return;
      await sleep(pause, undefined, { signal });
    }
  }

  async #open(): Promise<Site | undefined> {
    const { config, clock } = this.#platform;
    const zone = await this.#parts.zones.find(this.#tenure.key);
    if (!zone) return undefined;
    const system = await this.#parts.systems.set.get(zone.masked.system);
    const edition = editionOf([zone, system]);
    if (this.#site?.edition === edition) return this.#site;
    this.#site?.storage.close();
    const secrets = secretsOf(system);
    const storage = await openStorage(system.spec as StorageSystem, config.dataDir).catch((error: unknown) =>
      this.#report({ zone, secrets }, { seconds: 0, error: messageOf(error), waiting: null, stuck: [] }),
    );
    if (!storage) return (this.#site = undefined);
    const inbox = new Inbox(zone.masked, storage, clock);
    return (this.#site = { edition, zone, secrets, storage, inbox, prepared: false });
  }

  /** By the entities and triggers as they are now. */
  async #routing(): Promise<Router> {
    const own = ({ masked }: Resource<{ name: string; landingZone: string }>): boolean =>
      masked.landingZone === this.#tenure.key;
    const entities = (await this.#parts.entities.all()).filter(own);
    const triggers = (await this.#parts.triggers.stored()).filter((one) => own(one) && !one.masked.disabled);
    const edition = editionOf([...entities, ...triggers]);
    if (this.#router?.edition !== edition) {
      const router = new Router(
        entities.map(({ masked }) => masked),
        triggers.map(({ masked }) => masked),
      );
      this.#router = { edition, router };
    }
    return this.#router.router;
  }

  async #scan(site: Site, signal: AbortSignal): Promise<void> {
    const { clock } = this.#platform;
    const { zone, inbox } = site;
    const [date, start] = [clock.now(), performance.now()];
    // In this order, a file whose registration ends meanwhile is in one of the two.
    const registering = [...this.#registering.values()].flat();
    const registered = await this.#parts.assets.withLandingFile(zone.name);
    const taken = new Set([...registering, ...registered].map(({ path }) => path));
    const router = await this.#routing();
    let error: string | null = null;
    try {
      if (!site.prepared) await Promise.all([inbox.prepare(), site.storage.clear(stagingOf(zone))]);
      site.prepared = true;
      await inbox.scan(
        (path) => taken.has(path),
        (path) => router.route(path, date),
        signal,
      );
    } catch (thrown) {
      signal.throwIfAborted();
      error = messageOf(thrown);
    }
    const seconds = (performance.now() - start) / 1000;
    await this.#report(site, { seconds, error, ...inbox.found, ...(error && { waiting: null }) });
  }

  async #report(
    { zone, secrets }: Pick<Site, 'zone' | 'secrets'>,
    found: Omit<Watch, 'date'>,
  ): Promise<void> {
    const date = this.#platform.clock.now().toISOString();
    await this.#parts.watches.put(zone.name, zone.id, { date, ...scrubAll(found, secrets) });
  }

  async #turn(site: Site, signal: AbortSignal): Promise<{ moved: boolean; busy: boolean }> {
    const { assets, loader } = this.#parts;
    const { name } = site.zone;
    const wasRegistering = this.#registering.size > 0;
    const before = await assets.loading(name);
    const loading = await loader.follow(before);
    const taken = new Map<string, number>();
    const count = (lane: string): void => void taken.set(lane, (taken.get(lane) ?? 0) + 1);
    const room = (lane: string): number => Math.max(0, WINDOW - (taken.get(lane) ?? 0));
    for (const { lane } of loading) count(lane);

    const waiting = (await assets.waiting(name, WINDOW)).filter(({ lane }) => room(lane) > 0);
    // After the assets were read: a file that is retried must meet the entity that was made for it just before.
    const router = waiting.length > 0 ? await this.#routing() : undefined;
    for (const asset of waiting) {
      const routing = router!.route(asset.path, asset.createDate);
      const lane = laneOf(routing);
      if (room(lane) > 0) await loader.start(asset, routing);
      else if (lane !== asset.lane) await assets.change(asset, { lane });
      count(lane);
    }

    for (const asset of await assets.withLandingFile(name))
      if (asset.endDate) await site.inbox.attempt(asset.path, () => this.#remove(site, asset), signal);
    for (const [lane, queue] of site.inbox.queues)
      if (!this.#registering.has(lane)) this.#register(site, lane, queue.splice(0, room(lane)));

    const moved = waiting.length > 0 || loading.length < before.length;
    return { moved, busy: moved || loading.length > 0 || wasRegistering || this.#registering.size > 0 };
  }

  /** The last step. A file that has been overwritten stays, and is a new one to the next look. */
  async #remove({ storage }: Site, asset: AssetRecord): Promise<void> {
    this.#platform.log.debug({ asset: asset.id, step: 'ended' }, 'a file went on');
    await storage.remove(landingKey(asset), asset.landing!);
    await this.#parts.assets.change(asset, { landing: null });
  }

  /** Beside the passes, as a large file takes longer than one may. */
  #register({ zone, storage, inbox }: Site, lane: string, files: Sighting[]): void {
    if (files.length === 0) return;
    const { signal } = this.#tenure;
    const submitBy = `landing zone ${zone.name}`;
    const inTurn = async (): Promise<void> => {
      for (const file of files) {
        const arrival = { path: file.path, lane, landing: file.version, submitBy };
        await inbox.take(
          file,
          (content) => this.#parts.registrar.register(zone, storage, { ...arrival, content }, signal),
          signal,
        );
      }
    };
    this.#registering.set(lane, files);
    // Only the end of the tenure rejects.
    void inTurn()
      .catch(() => {})
      .finally(() => this.#registering.delete(lane));
  }
}
