import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { commonView, type Resource, type WriteContext } from './kind-rules.ts';

interface Owners<O extends CommonSpec> {
  rules: { kind: ResourceKind };
  find(name: string): Promise<Resource<O> | undefined>;
  findById(id: string): Promise<Resource<O> | undefined>;
  all(options?: { tombstones: boolean }): Promise<Resource<O>[]>;
}

/** Gives each resource of one kind, its owner, one of another kind, whose name is `prefix` and the owner's. */
export interface Derivation<O extends CommonSpec, S extends CommonSpec, C> {
  owners: Owners<O>;
  prefix: string;
  make(owner: Resource<O>): Promise<Pick<Resource<S, C>, 'spec' | 'masked' | 'control'>>;
}

/**
 * Resources that are worked out whenever they are read, so that no crash can part one from its owner. Each has its
 * owner's id and revision, and is deleted and purged with it. It cannot be written, and is not exported.
 */
export class Derived<S extends CommonSpec, C> {
  readonly #derivation: Derivation<CommonSpec, S, C>;

  constructor(derivation: Derivation<CommonSpec, S, C>) {
    this.#derivation = derivation;
  }

  async find(name: string): Promise<Resource<S, C> | undefined> {
    const { owners, prefix } = this.#derivation;
    const owner = name.startsWith(prefix) ? await owners.find(name.slice(prefix.length)) : undefined;
    return owner && this.#of(owner);
  }

  async findById(id: string): Promise<Resource<S, C> | undefined> {
    const owner = await this.#derivation.owners.findById(id);
    return owner && this.#of(owner);
  }

  async all(options?: { tombstones: boolean }): Promise<Resource<S, C>[]> {
    return Promise.all((await this.#derivation.owners.all(options)).map((owner) => this.#of(owner)));
  }

  async #of(owner: Resource): Promise<Resource<S, C>> {
    const { id, revision, version, deleted } = owner;
    const { namespace, labels, createDate, updateDate, updatedBy } = owner.common;
    const { spec, masked, control } = await this.#derivation.make(owner);
    const ownedBy = { kind: this.#derivation.owners.rules.kind.kind, name: owner.name };
    const kept = { id, ownedBy, revision, applySet: null, createDate, updateDate, updatedBy };
    const common = commonView({ ...masked, namespace, labels }, kept);
    const resource = { id, name: masked.name, revision, version, masked, control, deleted, common };
    // As in a stored resource, the clear spec is not enumerable.
    return Object.defineProperty(resource, 'spec', { value: spec }) as Resource<S, C> & typeof resource;
  }
}

export function refuseDerived({ noun }: ResourceKind, resource: Resource | undefined): void {
  const owner = resource?.common.ownedBy;
  if (!owner) return;
  throw new HeddleError(
    'conflict',
    `The ${noun} "${resource.name}" is derived from ${owner.kind}/${owner.name}.`,
    {
      hint: 'Change or delete that instead.',
    },
  );
}

/** For the check of an owner: throws `invalid` if a new one would give what is derived from it a name that is in use. */
export async function refuseTakenName<S extends CommonSpec>(
  kind: ResourceKind,
  name: string,
  { previous, find }: WriteContext<S, unknown>,
): Promise<void> {
  if (!previous && (await find(kind, name)))
    throw invalidField('/name', `would name its ${kind.noun} "${name}", and there is one of that name`);
}
