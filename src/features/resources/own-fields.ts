import { isDeepStrictEqual } from 'node:util';
import { pointer } from '../../contract/problem.ts';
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

/** The document without the values that `read` has too, and that `written`, the short form of that read, has not. */
export function withoutEchoes<S extends CommonSpec>(document: S, read: unknown, written: unknown): S {
  return without(document, remainder(read, written));
}

interface Merged {
  value: unknown;
  /** Where `given` supplied all that is there. */
  fields: string[];
  /** Where both have a value. */
  clashes: Path[];
}

export function merged(own: unknown, given: unknown): Merged {
  const fields: string[] = [];
  const clashes: Path[] = [];
  const merge = (mine: unknown, theirs: unknown, path: Path): unknown => {
    if (theirs === undefined) return mine;
    if (!isRecord(mine) || !isRecord(theirs)) {
      if (mine === undefined) fields.push(pointer(path));
      else clashes.push(path);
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

/** A stored spec that no longer follows its template. */
export function detached<S extends CommonSpec>({ template, rendered, ...fields }: S): S {
  return fields as S;
}
