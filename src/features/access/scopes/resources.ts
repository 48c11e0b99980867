import { grantKind } from '../../../contract/access.ts';
import { engineKind } from '../../../contract/engines.ts';
import { resourceKinds } from '../../../contract/kinds.ts';
import type { Page } from '../../../contract/list.ts';
import type { Operation } from '../../../contract/operation.ts';
import { operations } from '../../../contract/operations.ts';
import type { CommonSpec, ResourceKind } from '../../../contract/resource.ts';
import { systemKind } from '../../../contract/systems.ts';
import { templateKind } from '../../../contract/templates.ts';
import { notFound } from '../../../platform/errors.ts';
import { wholeList } from '../../../platform/listing.ts';
import { keyOf, type Resource, type Resources } from '../../resources/index.ts';
import type { Permit } from '../permit.ts';
import { after, anywhere, keeping, type Asking, type Scope, type Scopes } from './scope.ts';

/** The resources of a kind that the caller may see. */
export async function seen(resources: Resources, permit: Permit, kind: ResourceKind): Promise<Resource[]> {
  const set = resources.setOf(kind);
  return [...set.builtIn(), ...(await set.all())].filter(({ masked }) => permit.sees(kind, masked));
}

/** Whether the caller may see a resource of one of the kinds. */
async function sight(
  resources: Resources,
  permit: Permit,
  kinds: readonly ResourceKind[] = resourceKinds,
): Promise<(resource: { kind?: unknown; name?: unknown }) => boolean> {
  const lists = kinds.map(async (kind) =>
    (await seen(resources, permit, kind)).map(({ name }) => keyOf(kind, name)),
  );
  const keys = new Set((await Promise.all(lists)).flat());
  return ({ kind, name }) => keys.has(keyOf({ kind: String(kind) }, String(name)));
}

/** Throws `not_found` for a name that is free, which is no secret: creating it would tell. */
export async function requireNamed(
  resources: Resources,
  { permit, permission }: Pick<Asking, 'permit' | 'permission'>,
  kind: ResourceKind,
  name: string,
): Promise<void> {
  const resource = await resources.setOf(kind).findAny(name);
  if (!resource) throw notFound(kind.noun, name);
  permit.requireOn(permission, kind, resource.masked);
}

/** Whatever is below `/jobs/{name}` lies where that job does, and so for every kind. The write guard places a new spec. */
function scopeOf(
  resources: Resources,
  kind: ResourceKind,
  { method, path, permission }: Operation,
): Scope | undefined {
  const [all, one] = [`/${kind.collection}`, `/${kind.collection}/{name}`];
  if (permission === 'admin' && kind !== grantKind) return undefined;
  if (path === all && method === 'GET') {
    const list: Scope<Asking, Page<CommonSpec>> = keeping(async ({ permit }) => {
      const names = new Set((await seen(resources, permit, kind)).map(({ name }) => name));
      return ({ name }) => names.has(name);
    });
    return list as Scope;
  }
  if ((path === all && method === 'POST') || (path === one && method === 'PUT')) return anywhere;
  if (path !== one && !path.startsWith(`${one}/`)) return undefined;
  return after((asking) => requireNamed(resources, asking, kind, asking.params.name!));
}

export function resourceScopes(resources: Resources): Scopes {
  const usual = Object.entries(operations).flatMap(([id, operation]) =>
    resourceKinds.flatMap((kind) => {
      const scope = scopeOf(resources, kind, operation);
      return scope ? [[id, scope] as const] : [];
    }),
  );
  return {
    ...Object.fromEntries(usual),
    'resources.apply': anywhere,
    'resources.export': async ({ permit }, next) =>
      wholeList((await next()).items.filter(await sight(resources, permit))),
    // The guard sees what a rendering looks up. A draft stands in for the template, which need not exist.
    'templates.render': after(async (asking) => {
      if (!asking.body.draft) await requireNamed(resources, asking, templateKind, asking.params.name);
    }),
    'templates.users': keeping(async (asking) => {
      await requireNamed(resources, asking, templateKind, asking.params.name);
      return sight(resources, asking.permit);
    }),
    async 'server.status'({ permit }, next) {
      const sees = await sight(resources, permit, [systemKind, engineKind]);
      const sources = (await next()).sources.filter(
        ({ source, name }) =>
          source === 'mongodb' ||
          sees({ kind: source === 'kafka' || source === 'registry' ? 'System' : 'Engine', name }),
      );
      return { healthy: sources.every(({ up }) => up !== false), sources };
    },
  };
}
