import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Loop } from '../../platform/loop.ts';
import type { Resource } from './kind-rules.ts';
import { keyOf, madeResources, type MadeResource } from './made.ts';
import type { ResourceSet } from './resource-set.ts';

/** The request that changed a template has this long to store its dependents, some perhaps with new parameters. */
const SETTLE_MS = 30_000;

/**
 * A template and what is made from it are stored one by one. This renders again what a crash in between, a write at
 * the same moment or a new built-in template has left behind. It needs no record of the change: it compares.
 */
export function remakeLoop({ clock, log }: Platform, sets: ResourceSet[]): Loop {
  /** False if it is worth trying again with nothing changed. */
  async function remake({ set, resource }: MadeResource): Promise<boolean> {
    const options = { caller: 'heddle', reason: 'caught up with what it is made from', remake: true };
    try {
      const plan = await set.plan(resource.masked, options);
      if (plan.revises) await set.write(resource.masked, options, plan);
      return true;
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      log.warn(
        { kind: set.rules.kind.kind, name: resource.name, reason: error.message },
        'cannot be rendered again',
      );
      return error.code === 'invalid';
    }
  }

  return {
    name: 'remake',
    everySeconds: 30,
    begin() {
      let compared = new Set<string>();
      return async (signal) => {
        const made = await madeResources(sets);
        const stored = new Map<string, Resource>();
        for (const set of made.length > 0 ? sets : [])
          for (const resource of await set.stored())
            stored.set(keyOf(set.rules.kind, resource.name), resource);
        const current = new Set<string>();
        for (const one of made) {
          signal.throwIfAborted();
          const sources = one.uses.flatMap((key) => stored.get(key) ?? []);
          if (sources.some(({ common }) => +clock.now() - Date.parse(common.updateDate) < SETTLE_MS))
            continue;
          const edition = [one.resource, ...sources].map(({ id, revision }) => `${id}/${revision}`).join();
          if (compared.has(edition) || (await remake(one))) current.add(edition);
        }
        compared = current;
      };
    },
  };
}
