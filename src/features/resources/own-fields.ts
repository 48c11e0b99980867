import { isDeepStrictEqual } from 'node:util';
import { pointer, pointerKeys } from '../../contract/problem.ts';
import { readOnlyFields, type CommonSpec, type ResourceKind } from '../../contract/resource.ts';
import { isRecord, valueAt, type Path } from './leaves.ts';

function isBlank(value: unknown): boolean {
  return value == null || value === '' || isDeepStrictEqual(value, {});
}

/** Drops what a read or a file adds, and optional fields that say nothing, so that sending a read back changes nothing. */
export function writtenFields<S extends object>(document: S, kind: ResourceKind): S {
  const ignored = new Set(['apiVersion', 'kind', ...readOnlyFields(kind)]);
  const required = kind.spec.required as string[];
  const fields = Object.entries(document).filter(
    ([key, value]) => !ignored.has(key) && (required.includes(key) || !isBlank(value)),
  );
  return Object.fromEntries(fields) as S;
}

function remainder(value: unknown, other: unknown): unknown {
  if (!isRecord(value) || !isRecord(other)) return isDeepStrictEqual(value, other) ? undefined : value;
  const rest = Object.entries(value)
    .map(([key, child]) => [key, remainder(child, valueAt(other, [key]))])
    .filter(([, child]) => child !== undefined);
  return rest.length > 0 ? Object.fromEntries(rest) : undefined;
}

/** The document without what it has in common with `other`, but for its name. A list is one value. */
export function without<S extends CommonSpec>(document: S, other: unknown): S {
  return { name: document.name, ...(remainder(document, other) as object) } as S;
}

/** The parts of a document that the pointers name. */
export function partsAt(document: unknown, pointers: string[]): unknown {
  const named = new Set(pointers);
  const above = new Set(
    pointers.map(pointerKeys).flatMap((keys) => keys.map((_, end) => pointer(keys.slice(0, end)))),
  );
  const pick = (value: unknown, at: string): unknown => {
    if (named.has(at)) return value;
    if (!above.has(at) || !isRecord(value)) return undefined;
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [key, pick(child, at + pointer([key]))]),
    );
  };
  return pick(document, '');
}

export interface Merged {
  value: unknown;
  /** Where `given` supplied all that is there. */
  fields: string[];
  /** Where both have a value. */
  clashes: string[];
}

export function merged(own: unknown, given: unknown): Merged {
  const fields: string[] = [];
  const clashes: string[] = [];
  const merge = (mine: unknown, theirs: unknown, path: Path): unknown => {
    if (theirs === undefined) return mine;
    if (!isRecord(mine) || !isRecord(theirs)) {
      (mine === undefined ? fields : clashes).push(pointer(path));
      return theirs;
    }
    return Object.fromEntries(
      Object.keys({ ...theirs, ...mine }).map((key) => [
        key,
        merge(valueAt(mine, [key]), valueAt(theirs, [key]), [...path, key]),
      ]),
    );
  };
  return { value: merge(own, given, []), fields: fields.sort(), clashes };
}

/** A stored spec without what was rendered: the short document that gives it. */
export function asWritten<S extends CommonSpec>(spec: S): S {
  if (!spec.rendered) return spec;
  return without(spec, partsAt(spec, ['/rendered', ...spec.rendered.flatMap(({ fields }) => fields)]));
}

/** A stored spec that no longer follows its template. */
export function detached<S extends CommonSpec>({ template, rendered, ...fields }: S): S {
  return fields as S;
}
