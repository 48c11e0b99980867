import type { DismissRequest } from '../../contract/dead-letters/replay.ts';
import { pointer } from '../../contract/problem.ts';
import { invalid, invalidField } from '../../platform/errors.ts';
import type { Letter, LetterStore } from './letter-store.ts';

export function checkSelection({ items, all, cause }: DismissRequest): void {
  if (!items && !all) throw invalidField('/items', 'is required, unless all is true');
  if (items && all) throw invalidField('/all', 'cannot be given with items');
  if (items && cause !== undefined) throw invalidField('/cause', 'can only be given with all');
  const seen = new Set<string>();
  const twice = items?.findIndex(({ id }) => seen.size === seen.add(id).size) ?? -1;
  if (twice >= 0) throw invalidField(pointer(['items', twice, 'id']), 'is given twice');
}

/** Throws `invalid` unless every item names a letter. */
export async function namedLetters(
  store: LetterStore,
  shelf: string,
  items: { id: string }[],
): Promise<Letter[]> {
  const letters = await store.find({ shelf, ids: items.map(({ id }) => id) });
  requireAll(items, new Set(letters.map(({ id }) => id)));
  return letters;
}

export function requireAll(items: { id: string }[], found: Set<string>): void {
  const errors = items.flatMap(({ id }, index) =>
    found.has(id)
      ? []
      : { path: pointer(['items', index, 'id']), message: 'is not a dead letter of this job' },
  );
  if (errors.length > 0) throw invalid(errors, 'Retention may have removed it from the dead-letter topic.');
}
