import { runtimeKind, type Runner, type Runtime, type RuntimeSpec } from '../../contract/batch/runtime.ts';
import { EMBEDDED_ENGINE, engineKind } from '../../contract/engines.ts';
import type { ResourceKind } from '../../contract/resource.ts';
import { systemKind } from '../../contract/systems.ts';
import type { KindRules } from '../resources/index.ts';
import { batchEngine } from './resolve.ts';

/** What a reference needs, unless it is left out or names what is built in. */
export function needed(
  kind: ResourceKind,
  name: string | undefined,
  path: string,
  builtIn?: string,
): { kind: ResourceKind; name: string; path: string }[] {
  return name === undefined || name === builtIn ? [] : [{ kind, name, path }];
}

export function runtimeRules(runners: () => Promise<Runner[]>): KindRules<RuntimeSpec, Runtime> {
  return {
    kind: runtimeKind,
    destinations: () => null,
    async check({ engine = EMBEDDED_ENGINE }, { find }) {
      await batchEngine(engine, find);
    },
    needs: ({ engine, systems }) => [
      ...needed(engineKind, engine, '/engine', EMBEDDED_ENGINE),
      ...systems.flatMap((name, index) => needed(systemKind, name, `/systems/${index}`, '*')),
    ],
    async present(runtimes) {
      const working = (await runners()).filter(({ state }) => state === 'IDLE' || state === 'BUSY');
      return runtimes.map(({ name, masked, common }) => ({
        ...masked,
        ...common,
        runners: working.filter(({ runtime }) => runtime === name).length,
      }));
    },
  };
}
