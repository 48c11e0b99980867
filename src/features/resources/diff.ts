import { isDeepStrictEqual } from 'node:util';
import { pointer } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import { isRecord, valueAt, type Path } from './leaves.ts';
import type { SpecPair } from './secrets.ts';

export const NOTHING: SpecPair = { spec: {}, masked: {} };

/** Compares in clear and reports masked, so a changed secret shows as a change from one mask to another. */
export function diffSpecs(before: SpecPair, after: SpecPair, path: Path = []): Change[] {
  const [a, b] = [valueAt(before.spec, path), valueAt(after.spec, path)];
  if (path[0] === 'rendered' || isDeepStrictEqual(a, b)) return [];
  if ([a, b].every((side) => side === undefined || isRecord(side))) {
    const keys = Object.keys({ ...(a as object), ...(b as object) }).sort();
    if (keys.length > 0) return keys.flatMap((key) => diffSpecs(before, after, [...path, key]));
  }
  const [from, to] = [valueAt(before.masked, path), valueAt(after.masked, path)];
  if (a === undefined) return [{ op: 'add', path: pointer(path), to }];
  if (b === undefined) return [{ op: 'remove', path: pointer(path), from }];
  return [{ op: 'replace', path: pointer(path), from, to }];
}
