import pLimit from 'p-limit';

const AT_ONCE = 8;

/** Works on a few files at a time. After a failure it starts no more, and rejects once nothing is under way. */
export async function eachOf<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const failures: unknown[] = [];
  const results = await pLimit(AT_ONCE).map(items, async (item) =>
    failures.length > 0 ? undefined : work(item).catch((error: unknown) => void failures.push(error)),
  );
  if (failures.length > 0) throw failures[0];
  return results as R[];
}
