import { posix } from 'node:path';
import { joinKeys } from '../../adapters/storage/index.ts';
import { formatOf, type TaskTarget } from '../../contract/batch/ends/index.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { isGzip } from '../loads/index.ts';
import { checkedKey, faultOf, hasWildcard } from './paths.ts';

/** Gives the target's key, in which a `*` stands for the source's name. Throws `invalid`. */
export function checkedTargetKey(end: TaskTarget): string {
  const key = checkedKey(end, '/target');
  const { path = '', fileName = '*' } = end;
  if (hasWildcard(path)) throw invalidField('/target/path', 'must not hold * or ?');
  if (hasWildcard(fileName) && !(formatOf(end) === 'binary' && /^\*(\.gz)?$/.test(fileName))) {
    throw invalidField(
      '/target/fileName',
      end.fileName === undefined ? 'is required' : 'must not hold * or ?',
      "Only binary files can keep the source's names: leave fileName out, or give * or *.gz.",
    );
  }
  return key;
}

/** The key that a file is to have, and whether to compress it. `sourceName` is that of a binary file. */
export function targetOf(end: TaskTarget, sourceName: string | undefined): { key: string; gzip: boolean } {
  const key = checkedTargetKey(end);
  const gzip = isGzip(key) && !(end.format === 'binary' && isGzip(sourceName ?? ''));
  if (!hasWildcard(key)) return { key, gzip };
  if (!sourceName) throw invalidField('/target/fileName', 'is required, since the source has no names');
  const fault = faultOf(sourceName);
  if (fault) throw new HeddleError('invalid', `The name ${JSON.stringify(sourceName)} ${fault}.`);
  const folder = key.slice(0, -posix.basename(key).length - 1);
  return { key: joinKeys(folder, gzip ? `${sourceName}.gz` : sourceName), gzip };
}
