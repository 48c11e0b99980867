import { pointerKeys } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import { describeKeys } from '../files/tree.ts';
import { toned, type Line } from './text.ts';

/** A diff: a `-` line for each value before, and a `+` line for each value after. */
export function changeLines(changes: readonly Change[]): Line[] {
  return changes.flatMap(({ op, path, from, to }) => {
    const keys = pointerKeys(path);
    const before = op === 'add' ? [] : leaves(keys, from).map((leaf) => toned('red', `- ${leaf}`));
    const after = op === 'remove' ? [] : leaves(keys, to).map((leaf) => toned('green', `+ ${leaf}`));
    return [...before, ...after];
  });
}

/** The fields that differ, for a table's cell. */
export function changedKeys(changes: readonly Change[]): string | null {
  return changes.map(({ path }) => pointerKeys(path).at(-1)).join(', ') || null;
}

function leaves(keys: string[], value: unknown): string[] {
  const isMap = typeof value === 'object' && value !== null && !Array.isArray(value);
  const entries = isMap ? Object.entries(value) : [];
  if (entries.length === 0) return [`${describeKeys(keys)}: ${JSON.stringify(value ?? null)}`];
  return entries.flatMap(([key, child]) => leaves([...keys, key], child));
}
