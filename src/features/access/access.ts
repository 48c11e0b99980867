import { EVERYTHING, type GrantSpec, type Right } from '../../contract/access.ts';
import type { Page } from '../../contract/list.ts';
import type { Permission } from '../../contract/operation.ts';
import { operations, type OperationId } from '../../contract/operations.ts';
import { holdersOf, rightsOf } from '../../contract/rights.ts';
import type { Identity } from '../../contract/sign-in.ts';
import type { Topic } from '../../contract/topics/topic.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Interceptor, Visit } from '../../platform/http/handlers.ts';
import { grantRules } from './grants.ts';
import type { AccessParts } from './parts.ts';
import { Permit } from './permit.ts';
import { refuseChanges } from './read-only.ts';
import { CONNECT_API, connectOperation, connectScope } from './scopes/connect-api.ts';
import { allScopes } from './scopes/index.ts';
import { writeGuard } from './write-guard.ts';

const GIVES_TOPICS = new Set<OperationId | undefined>([
  'topics.list',
  'topics.get',
  'topics.create',
  'topics.update',
]);

/** A route that nobody has spoken for is an admin's. */
function permissionOf(visit: Visit): Permission {
  if (visit.id) return operations[visit.id].permission;
  return visit.route === CONNECT_API ? connectOperation(visit).permission : 'admin';
}

/** Grants, and their enforcement on every route. Each request reads them anew, so a change holds at once on all servers. */
export function accessFeatures({ config }: Platform, parts: AccessParts): Feature[] {
  const set = parts.resources.register(grantRules);
  const scopes = allScopes(parts);
  const grants = async (): Promise<GrantSpec[]> => (await set.all()).map(({ masked }) => masked);
  const rights = async (identity: Identity): Promise<Right[]> =>
    identity.admin
      ? [{ namespace: EVERYTHING, role: 'admin', records: true }]
      : rightsOf(await grants(), identity);

  const enforce: Interceptor = async (visit, next) => {
    if (visit.isPublic || visit.identity.admin) return next();
    const permission = permissionOf(visit);
    if (permission === 'public' || permission === 'signed-in') return next();
    const permit = new Permit(visit.identity.name, await rights(visit.identity));
    permit.requireSomewhere(permission);
    if (permit.may('admin', null) || (permission === 'view' && permit.may('view', null))) return next();

    visit.sees = (namespace) => permit.may('view', namespace);
    const guarded = (): Promise<unknown> => parts.resources.guarded(writeGuard(parts, permit), next);
    if (visit.route === CONNECT_API) return connectScope(parts, permit, visit, guarded);
    const scope = visit.id && scopes[visit.id];
    if (scope) return scope({ ...(await visit.input()), params: visit.params, permit, permission }, guarded);
    permit.require(permission, { what: 'this route', namespace: null });
    return guarded();
  };

  const showHolders: Interceptor = async ({ id, identity }, next) => {
    if (!GIVES_TOPICS.has(id) || identity.via === 'none') return next();
    const [answer, all] = await Promise.all([next() as Promise<Topic | Page<Topic>>, grants()]);
    for (const topic of 'items' in answer ? answer.items : [answer])
      topic.permissions = holdersOf(all, topic.namespace);
    return answer;
  };

  const own: Feature['handlers'] = {
    'access.own': async ({ identity }) => ({
      name: identity.name,
      groups: identity.groups,
      enforced: identity.via !== 'none',
      readOnly: config.readOnly,
      rights: await rights(identity),
    }),
  };
  return [
    { intercept: showHolders },
    { intercept: enforce, handlers: own },
    ...(config.readOnly ? [{ intercept: refuseChanges }] : []),
  ];
}
