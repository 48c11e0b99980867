import { setImmediate as nextTurn } from 'node:timers/promises';

const SLICE_MS = 3;
const ITEMS_PER_LOOK = 32;

/** Like `map`, but requests get a turn every few milliseconds. The items must not change meanwhile. */
export async function mapInSlices<T, R>(
  items: Iterable<T>,
  change: (item: T, index: number) => R,
): Promise<R[]> {
  const results: R[] = [];
  let until = performance.now() + SLICE_MS;
  for (const item of items) {
    if (results.push(change(item, results.length)) % ITEMS_PER_LOOK === 0 && performance.now() > until) {
      await nextTurn();
      until = performance.now() + SLICE_MS;
    }
  }
  return results;
}
