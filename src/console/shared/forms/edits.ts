import { parse } from 'lossless-json';
import { pointer } from '../../../contract/problem.ts';
import type { Change } from '../../../contract/resource.ts';
import { isFields, type Fields } from '../json-schema.ts';

const same = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);
const own = (fields: Fields, key: string): unknown => (Object.hasOwn(fields, key) ? fields[key] : undefined);
const keysOf = (...all: Fields[]): string[] => [...new Set(all.flatMap(Object.keys))];

export function changesBetween(from: unknown, to: unknown, path: string[] = []): Change[] {
  if (isFields(from) && isFields(to)) {
    return keysOf(from, to).flatMap((key) => changesBetween(own(from, key), own(to, key), [...path, key]));
  }
  if (Array.isArray(from) && Array.isArray(to) && from.length === to.length && from.every(isFields))
    return from.flatMap((item, index) => changesBetween(item, to[index], [...path, String(index)]));
  if (same(from, to)) return [];
  const op = from === undefined ? 'add' : to === undefined ? 'remove' : 'replace';
  return [{ op, path: pointer(path), from, to }];
}

/** Makes the edits that led from `base` to `mine` on `theirs`. Where both changed a key, mine wins. */
export function replayEdits<T>(base: T, mine: T, theirs: T): T {
  if (!isFields(base) || !isFields(mine) || !isFields(theirs)) return same(base, mine) ? theirs : mine;
  const entries = keysOf(theirs, mine).map((key) => [
    key,
    replayEdits(own(base, key), own(mine, key), own(theirs, key)),
  ]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as T;
}

/** A number that JavaScript would round or rewrite, such as a 64-bit id or 1.0, stays text. A repeated key throws. */
export function parseJson(text: string): unknown {
  return parse(text.trim(), undefined, (digits) =>
    String(Number(digits)) === digits ? Number(digits) : digits,
  );
}
