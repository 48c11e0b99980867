import type { CommonSpec, CommonView, ResourceKind } from '../../contract/resource.ts';
import type { Path } from './leaves.ts';

/** A stored resource. `S` is its spec and `C` its control. */
export interface Resource<S extends CommonSpec = CommonSpec, C = unknown> {
  id: string;
  name: string;
  revision: number;
  /** Counts every change, those of the control included. */
  version: number;
  /** With secrets in clear: for engines and clients, never for an answer. */
  readonly spec: S;
  masked: S;
  /** Orders that are not part of the spec and make no revision, such as a job's desired state. */
  control: C;
  /** Deleted, and kept only until its kind has cleaned up. */
  deleted: boolean;
  common: CommonView;
}

export interface WriteContext<S extends CommonSpec, C> {
  previous: Resource<S, C> | undefined;
  caller: string;
  /** The write refuses to replace anything. */
  createOnly: boolean;
  /** The `id` that came with the document, when it is the answer to an earlier read. */
  echoedId: unknown;
  /** Another resource's spec as it will be after this write, which may be one of many in an apply. */
  find: <T extends CommonSpec>(kind: ResourceKind, name: string) => Promise<T | undefined>;
  /** Likewise every spec of a kind. Secrets may be masks. */
  all: <T extends CommonSpec>(kind: ResourceKind) => Promise<T[]>;
  /** Like `find`, with secrets masked. */
  shown: <T extends CommonSpec>(kind: ResourceKind, name: string) => Promise<T | undefined>;
}

/** How one resource sees the others. */
export type Lookup = Pick<WriteContext<CommonSpec, unknown>, 'find' | 'all' | 'shown'>;

export interface Need {
  kind: ResourceKind;
  name: string;
  /** The field that names it. */
  path: string;
}

interface Prepared<S, C> {
  spec: S;
  control: C;
}

export interface Findings {
  /** Fields to mask, beside those that the schema marks as secret. */
  secretPaths?: Path[];
  /** Fields that hold no secret, whatever they look like. */
  plainPaths?: Path[];
}

/** What is particular to one kind. Everything else is the same for all. `V` is what a read returns. */
export interface KindRules<S extends CommonSpec, V, C = undefined> {
  kind: ResourceKind;
  /** Those that exist without being stored. They are listed and found, at revision 0, but never written or exported. */
  builtIn?(): S[];
  /** Gives the spec to store and the control. Secrets may still be masks here. Throws `invalid`. */
  prepare?(input: S, context: WriteContext<S, C>): Promise<Prepared<S, C>> | Prepared<S, C>;
  /** The inverse of `prepare`: the document that would give this spec and control. For diffs and exports. */
  compose?(spec: S, control: C): S;
  /** Where the secret at `path` is sent. A mask stands for the stored secret only while this stays equal. */
  destinations(spec: S, path: Path): unknown;
  /** Runs when the spec has changed, with secrets in clear. Throws `invalid` or `unavailable`. */
  check?(spec: S, context: WriteContext<S, C>): Promise<Findings | void>;
  /** Something outside Heddle that no two resources of the kind may share, in words: `the connector "a" on engine "b"`. */
  claim?(spec: S): string;
  /** The other resources that it needs. Those must exist, and cannot be deleted while it does. */
  needs?(spec: S): Need[];
  /** False for a resource that was found rather than declared: it does not keep what it needs from being deleted. */
  isDeclared?(resource: Resource<S, C>): boolean;
  /** Throws to refuse a deletion. */
  checkDelete?(resource: Resource<S, C>): Promise<void>;
  /** What deleting it leaves behind, in sentences. */
  deleteWarnings?(resource: Resource<S, C>): Promise<string[]>;
  /** A deleted resource stays as a tombstone until the kind calls `purge`. Its name is free at once. */
  keepsTombstone?(resource: Resource<S, C>): boolean;
  /** Called after each stored change, deletions included. */
  changed?(resource: Resource<S, C>): void;
  /** Adds observed state. Without it a resource reads as its masked spec. `brief` is for lists. */
  present?(resources: Resource<S, C>[], brief: boolean): Promise<V[]>;
  list?: {
    sort?: string;
    /** Values to sort by, for fields that do not sort as they read. Each is given a `V`. */
    sortValues?: Record<string, (view: never) => unknown>;
    searched?(view: V): (string | null)[];
    /** Applies the kind's own query fields. */
    keeps?(view: V, query: never): boolean;
  };
}

/** The fields that every kind answers with: the user's own, with their defaults, and those that are kept for it. */
export function commonView(
  { name, namespace = null, description = null, labels = {}, template, rendered, ownedBy }: CommonSpec,
  kept: Omit<CommonView, Exclude<keyof CommonSpec, 'ownedBy'>>,
): CommonView {
  const { id, ...rest } = kept;
  return {
    id,
    name,
    namespace,
    description,
    labels,
    ...(template && { template }),
    ...(rendered && { rendered }),
    ...(ownedBy && { ownedBy }),
    ...rest,
  };
}
