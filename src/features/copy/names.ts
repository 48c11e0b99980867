import { HeddleError } from '../../platform/errors.ts';
import { listed } from './words.ts';

/** A name without its case, spaces and joining marks, so that "Order ID" is order_id. */
export function looseName(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]+/g, '');
}

/** Gives the place of a name among these: the same one, else the only one that is spelled loosely the same, else -1. */
export function finderOf(names: string[]): (name: string) => number {
  const exact = new Map(names.map((name, index) => [name, index]));
  const loose = new Map<string, number>();
  names.map(looseName).forEach((name, index) => loose.set(name, loose.has(name) ? -1 : index));
  return (name) => exact.get(name) ?? loose.get(looseName(name)) ?? -1;
}

/** The place of a column that the task names in `setting`. */
export function placeOf(name: string, columns: { name: string }[], setting: string): number {
  const names = columns.map((column) => column.name);
  const index = finderOf(names)(name);
  if (index >= 0) return index;
  throw new HeddleError(
    'invalid',
    `${setting} names the column "${name}", but the rows have ${listed(names)}.`,
  );
}
