import { Readable } from 'node:stream';
import type { Storage, StorageType } from '../../src/adapters/storage/index.ts';
import type { TaskSource, TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { FileSource } from '../../src/features/loads/index.ts';
import { storageDriver } from '../../src/features/storage/index.ts';
import { Site } from '../../src/features/storage/site.ts';
import { StorageTarget } from '../../src/features/storage/target.ts';
import { systemClock, type Clock } from '../../src/platform/clock.ts';
import { unique } from '../support/heddle.ts';
import { openingOf } from './end-fixtures.ts';
import { type Store } from './storage-stores.ts';

export const CSV = { format: 'csv', path: 'out/', fileName: 'orders.csv' } as const;
export const BINARY = { format: 'binary', path: 'out' } as const;
export const bytes = (content: string | Buffer) => Readable.from([Buffer.from(content)]);

interface Attempt {
  instanceId?: string;
  fence: number;
  end?: Omit<TaskTarget, 'system'>;
  site?: Site;
  clock?: Clock;
}

/** A root of its own in a store, and executions that write to it as a copy does. */
export function lakeIn(store: Store, dir: string) {
  const driver = storageDriver({ config: { dataDir: dir }, clock: systemClock });
  const root = unique('root');
  const system = store.system(root);
  const open = ({
    instanceId = 'one',
    fence,
    end = CSV,
    site = new Site(system, dir),
    clock = systemClock,
  }: Attempt) => {
    const opening = openingOf<StorageType>(system, { taskId: 'task', instanceId, fence }, dir);
    const target = new StorageTarget(site, { system: root, ...end }, opening, clock);
    return { ...opening, target, receipt: { taskId: 'task', instanceId, fence, mark: `mark ${fence}` } };
  };
  const keys = async () => (await store.keys(`${root}/`)).map((key) => key.slice(root.length + 1));
  return {
    root,
    system,
    driver,
    open,
    keys,
    async load(attempt: Attempt, files: Record<string, string | Buffer>) {
      const { target, receipt } = open(attempt);
      try {
        const earlier = await target.settle(receipt.instanceId);
        if (earlier) return earlier;
        for (const [name, content] of Object.entries(files)) await target.stage(bytes(content), { name });
        await target.commit(receipt);
        return receipt;
      } finally {
        await target.close();
      }
    },
    read: (end: Omit<TaskSource, 'system'>) =>
      (
        driver.source(
          { system: root, format: 'csv', ...end },
          openingOf<StorageType>(system, {}, dir),
        ) as FileSource
      ).read(),
    /** What a reader of the data folders finds. */
    async visible() {
      const data = (await keys()).filter((key) => !key.startsWith('.heddle/'));
      return Object.fromEntries(
        await Promise.all(data.map(async (key) => [key, String(await store.get(`${root}/${key}`))] as const)),
      );
    },
    leftovers: async () => [
      ...(await keys()).filter((key) => /^\.heddle\/task\/instances\/\w+\/(?!\d+\.json$)/.test(key)),
      ...(await store.unfinished(`${root}/`)),
    ],
  };
}

/** Lets `steps` writes through, and holds the others until it is woken. */
export function freezeAfter(steps: number) {
  const [frozen, woken] = [new AbortController(), new AbortController()];
  const when = ({ signal }: AbortController) =>
    new Promise<void>((resolve) => signal.addEventListener('abort', () => resolve()));
  const awake = when(woken);
  const gate = async () => {
    if (steps-- > 0) return;
    frozen.abort();
    await awake;
  };
  return { gate, frozen: when(frozen), wake: () => woken.abort() };
}

/** A folder has no requests to hold, so its calls are held. */
export class GatedSite extends Site {
  gate = async () => {};

  override async storage(): Promise<Storage> {
    const storage = await super.storage();
    return new Proxy(storage, {
      get: (_, name: keyof Storage) => {
        const method = (storage[name] as ((...input: unknown[]) => unknown) | undefined)?.bind(storage);
        const writes = ['write', 'create', 'prepareMove', 'move', 'clear'].includes(name);
        return writes ? (...input: unknown[]) => this.gate().then(() => method!(...input)) : method;
      },
    });
  }
}
