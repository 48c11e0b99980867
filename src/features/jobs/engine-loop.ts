import { setTimeout as sleep } from 'node:timers/promises';
import type { Loop } from '../../platform/loop.ts';
import type { EngineResource, Engines } from '../engines/index.ts';
import { EngineSweeper, type SweeperParts, type Swept } from './engine-sweeper.ts';
import { ENGINE_LOOP } from './job.ts';
import { pendingOn } from './pending.ts';

/** Between sweeps while a job is on its way from one state to another. */
const HURRY_MS = 200;

export type SweepListener = (engine: EngineResource, jobs: Swept[]) => Promise<void>;

export function engineLoop(parts: SweeperParts & { engines: Engines }, listeners: SweepListener[]): Loop {
  const { platform, engines, health } = parts;
  return {
    name: ENGINE_LOOP,
    shared: true,
    everySeconds: platform.config.pollSeconds,
    keys: async () => [...new Set((await engines.all({ tombstones: true })).map(({ name }) => name))],
    async pending(signal) {
      const all = await engines.all({ tombstones: true });
      return (await Promise.all(all.map((engine) => pendingOn(parts, engine, signal)))).flat();
    },
    begin(tenure) {
      const sweeper = new EngineSweeper(parts, tenure);

      /** A deleted engine first finishes the deletions that were ordered on it, if it can. Its imported jobs are only forgotten. */
      const retire = async (engine: EngineResource, swept: Swept[] | undefined): Promise<void> => {
        if (swept?.some(({ job, state }) => job.deleted && !state.stepError)) return;
        for (const job of await sweeper.jobs()) await sweeper.purge(job);
        await parts.states.deleteFigures(engine.name);
        await engines.purge(engine.id);
      };

      return async (signal) => {
        const named = (await engines.all({ tombstones: true })).filter(({ name }) => name === tenure.key);
        const engine = named.find(({ deleted }) => !deleted) ?? named[0];
        if (!engine) return;
        for (const { id } of named.filter((other) => other !== engine)) await engines.purge(id);

        const swept = await health.track({ source: engine.masked.type, name: engine.name }, signal, () =>
          sweeper.sweep(engine, signal),
        );
        if (engine.deleted) await retire(engine, swept);
        else if (swept) for (const listener of listeners) await listener(engine, swept);
        if (swept?.some(({ state }) => state.applied.transition && !state.stepError)) {
          await sleep(HURRY_MS, undefined, { signal });
          platform.loops.wake(ENGINE_LOOP, tenure.key);
        }
      };
    },
  };
}
