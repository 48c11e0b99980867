import { joinKeys, type Storage } from '../../adapters/storage/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import { hasWildcard, OWN_FOLDER, splitExtension } from './paths.ts';

const MAX_FILES = 100_000;

/** `*` stands for any characters and `?` for one. As in a shell, neither matches the dot that hides a file. */
export function matches(pattern: string, name: string): boolean {
  if (name.toLowerCase() === OWN_FOLDER || (name.startsWith('.') && !pattern.startsWith('.'))) return false;
  // Only the last star is ever retried. A regular expression would retry all, in exponential time.
  const [wanted, given] = [Array.from(pattern), Array.from(name)];
  let [p, n, star, resume] = [0, 0, -1, 0];
  while (n < given.length) {
    if (wanted[p] === '*') [star, resume] = [p++, n];
    else if (wanted[p] === '?' || wanted[p] === given[n]) [p, n] = [p + 1, n + 1];
    else if (star >= 0) [p, n] = [star + 1, ++resume];
    else return false;
  }
  return wanted.slice(p).every((character) => character === '*');
}

async function* walk(
  storage: Storage,
  folder: string,
  [pattern = '', ...below]: string[],
  signal: AbortSignal,
): AsyncIterable<string> {
  signal.throwIfAborted();
  const isLast = below.length === 0;
  if (!hasWildcard(pattern)) {
    const key = joinKeys(folder, pattern);
    if (!isLast) yield* walk(storage, key, below, signal);
    else if (await storage.stat(key, signal)) yield key;
    return;
  }
  for await (const { name, kind } of storage.list(folder, pattern.split(/[*?]/)[0]!, signal)) {
    if ((kind === 'file') !== isLast || !matches(pattern, name)) continue;
    if (isLast) yield joinKeys(folder, name);
    else yield* walk(storage, joinKeys(folder, name), below, signal);
  }
}

/** The keys of the files that match, in order of name: a.csv, a-9.csv, a-10.csv. So a later run's file comes later. */
export async function findFiles(storage: Storage, pattern: string, signal: AbortSignal): Promise<string[]> {
  const found: { key: string; stem: string }[] = [];
  for await (const key of walk(storage, '', pattern.split('/'), signal)) {
    if (found.push({ key, stem: splitExtension(key)[0] }) > MAX_FILES) {
      throw new HeddleError('invalid', `More than ${MAX_FILES} files match ${pattern}.`, {
        hint: 'Narrow the pattern, as with {yyyy}/{MM}/{dd} in the path.',
      });
    }
  }
  const order = new Intl.Collator('en', { numeric: true });
  return found.sort((a, b) => order.compare(a.stem, b.stem)).map(({ key }) => key);
}
