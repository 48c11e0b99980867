import { EVERYTHING, grantKind, type GrantSpec, type Right } from '../../contract/access.ts';
import { MASK } from '../../contract/fields.ts';
import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { allows, allowsSomewhere, type Granted } from '../../contract/rights.ts';
import { HeddleError } from '../../platform/errors.ts';

/** Something that a permission is asked for. */
export interface Place {
  /** Null for what has none, or whose namespace cannot be told. */
  namespace: string | null;
  /** In words: `the topic "orders"`. */
  what: string;
  /** The field of the request that leads to it. */
  path?: string;
}

const ROLES: Record<Granted, string> = {
  view: 'the viewer role',
  records: 'the right to read records',
  operate: 'the operator role',
  edit: 'the editor role',
  admin: 'the admin role',
};

/** Kinds that every namespace builds on. */
const FOUNDATIONS = new Set(['Engine', 'Runtime', 'Schedule', 'AlertChannel']);
/** Kinds whose values go into what is made from them, secrets included. */
const MAKERS = new Set(['Template', 'TaskType']);

const handsOnSecrets = ({ kind }: ResourceKind, masked: CommonSpec): boolean =>
  MAKERS.has(kind) && JSON.stringify(masked).includes(MASK);

/** Whether anyone with a grant may see and use it. A Kafka system is guarded topic by topic. */
function isShared(kind: ResourceKind, masked: CommonSpec & { type?: unknown }): boolean {
  if (masked.namespace) return false;
  if (kind.kind === 'System') return masked.type === 'kafka';
  return FOUNDATIONS.has(kind.kind) || (MAKERS.has(kind.kind) && !handsOnSecrets(kind, masked));
}

/** What only admins declare reaches beyond any namespace, except a grant, which lies wherever it holds. */
function placesOf(kind: ResourceKind, spec: CommonSpec, permission: Granted): Place[] {
  const what = `the ${kind.noun} "${spec.name}"`;
  if (kind !== grantKind)
    return [{ what, namespace: permission === 'admin' ? null : (spec.namespace ?? null) }];
  return (spec as GrantSpec).namespaces.map((scope) => ({
    what,
    namespace: scope === EVERYTHING ? null : scope,
  }));
}

/** One caller's rights, for one request. Each `require…` throws `forbidden`. */
export class Permit {
  readonly #name: string;
  readonly #rights: Right[];

  constructor(name: string, rights: Right[]) {
    this.#name = name;
    this.#rights = rights;
  }

  may(permission: Granted, namespace: string | null): boolean {
    return allows(this.#rights, permission, namespace);
  }

  sees(kind: ResourceKind, masked: CommonSpec): boolean {
    return (
      isShared(kind, masked) ||
      placesOf(kind, masked, 'view').every(({ namespace }) => this.may('view', namespace))
    );
  }

  requireSomewhere(permission: Granted): void {
    if (!allowsSomewhere(this.#rights, permission)) throw this.#refusal(`This needs ${ROLES[permission]}`);
  }

  require(permission: Granted, { namespace, what, path }: Place): void {
    if (this.may(permission, namespace)) return;
    const where = namespace === null ? 'on everything' : `in the namespace "${namespace}"`;
    throw this.#refusal(`For ${what}, this needs ${ROLES[permission]} ${where}`, path);
  }

  requireOn(permission: Granted, kind: ResourceKind, masked: CommonSpec, path?: string): void {
    if (permission === 'view' && isShared(kind, masked)) return;
    for (const place of placesOf(kind, masked, permission)) this.require(permission, { ...place, path });
  }

  /** To build on a resource: to run on it, join it or send to it. */
  requireUse(kind: ResourceKind, masked: CommonSpec, path?: string): void {
    if (!isShared(kind, masked)) this.requireOn('edit', kind, masked, path);
  }

  /** To pull a resource's values into a rendering. */
  requireValues(kind: ResourceKind, masked: CommonSpec): void {
    this.requireOn(handsOnSecrets(kind, masked) ? 'edit' : 'view', kind, masked);
  }

  #refusal(need: string, path?: string): HeddleError {
    const message = `${need}, which "${this.#name}" does not have.`;
    return new HeddleError('forbidden', message, {
      hint: `${path === '/namespace' ? 'Give it a namespace of yours' : 'An admin can grant it'}. \`heddle can-i\` lists what you may do.`,
      errors: path === undefined ? undefined : [{ path, message }],
    });
  }
}
