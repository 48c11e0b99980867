import { EVERYTHING, roles, type GrantSpec, type Holder, type Right, type Role } from './access.ts';
import type { Permission } from './operation.ts';

/** The permissions that take a grant. */
export const granted = ['view', 'records', 'operate', 'edit', 'admin'] as const satisfies Permission[];
export type Granted = (typeof granted)[number];

type Standing = Pick<Right, 'role' | 'records'>;

const LEAST_ROLE = { view: 'viewer', operate: 'operator', edit: 'editor', admin: 'admin' } as const;

const rank = (role: Role): number => roles.indexOf(role);

function gives({ role, records }: Standing, permission: Granted): boolean {
  return permission === 'records' ? records : rank(role) >= rank(LEAST_ROLE[permission]);
}

/** What has no namespace is covered only by `*`. */
function covers(scope: string, namespace: string | null): boolean {
  return scope === EVERYTHING || namespace === scope || (namespace?.startsWith(`${scope}.`) ?? false);
}

/** The most that any of the grants gives under each key, in order of key. */
function strongest(
  grants: GrantSpec[],
  keysOf: (grant: GrantSpec) => string[] | undefined,
): [string, Standing][] {
  const held = new Map<string, Standing>();
  for (const grant of grants) {
    for (const key of keysOf(grant) ?? []) {
      const before = held.get(key) ?? { role: grant.role, records: false };
      held.set(key, {
        role: rank(grant.role) > rank(before.role) ? grant.role : before.role,
        records: before.records || grant.records === true || grant.role === 'admin',
      });
    }
  }
  return [...held].sort(([a], [b]) => (a < b ? -1 : 1));
}

/** Grants only add: none takes away what another gives. */
export function rightsOf(grants: GrantSpec[], who: { name?: string; groups: string[] }): Right[] {
  const own = grants.filter(
    ({ users = [], groups = [] }) =>
      users.some((user) => user === who.name) || groups.some((group) => who.groups.includes(group)),
  );
  return strongest(own, ({ namespaces }) => namespaces).map(([namespace, held]) => ({ namespace, ...held }));
}

/** The decision. A null namespace asks for the permission on everything. */
export function allows(rights: Right[], permission: Granted, namespace: string | null): boolean {
  return rights.some((right) => gives(right, permission) && covers(right.namespace, namespace));
}

export function allowsSomewhere(rights: Right[], permission: Granted): boolean {
  return rights.some((right) => gives(right, permission));
}

/** Who may do what in a namespace: groups, then users. */
export function holdersOf(grants: GrantSpec[], namespace: string | null): Holder[] {
  const holding = grants.filter(({ namespaces }) => namespaces.some((scope) => covers(scope, namespace)));
  return (['group', 'user'] as const).flatMap((type) =>
    strongest(holding, (grant) => grant[`${type}s`]).map(([name, held]) => ({ type, name, ...held })),
  );
}
