import { posix } from 'node:path';
import { keyOfPath } from '../../adapters/storage/index.ts';
import { invalidField } from '../../platform/errors.ts';

/** Heddle's own folder below a root, for files that are not published yet and for manifests. */
export const OWN_FOLDER = '.heddle';

/** The fields of a source or a target that say where it is. */
export interface Place {
  path?: string;
  fileName?: string;
}

const FAULTS: [RegExp, string][] = [
  [/^(\/|[a-z]:\/)/i, "must be relative to the system's root"],
  [/\\/, 'must have / between folders, and no backslash'],
  [/[\p{Cc}\p{Cs}]/u, 'must not hold control characters or broken Unicode'],
  [/(^|\/)\.\.(\/|$)/, "must not hold .., since it cannot leave the system's root"],
  [/(^|\/)\.heddle(\/|$)/i, `must not name ${OWN_FOLDER}, which is Heddle's own folder`],
];

/** Why a path cannot be used below a root, if it cannot. */
export function faultOf(path: string): string | undefined {
  return FAULTS.find(([pattern]) => pattern.test(path))?.[1];
}

export function hasWildcard(text: string): boolean {
  return /[*?]/.test(text);
}

/** The key of a place, which may hold wildcards. It checks nothing. */
export function keyOf({ path = '', fileName = '*' }: Place): string {
  return keyOfPath(`${path}/${fileName}`);
}

/** Gives the key of a place. Throws `invalid`, at a field below `at`, unless it is below the root. */
export function checkedKey(place: Place, at: string): string {
  const { path = '', fileName = '*' } = place;
  const pathFault = faultOf(path);
  if (pathFault) throw invalidField(`${at}/path`, pathFault);
  const nameFault = /\/|^\.?$/.test(fileName)
    ? 'must name a file; its folder goes in path'
    : faultOf(fileName);
  if (nameFault) throw invalidField(`${at}/fileName`, nameFault);
  return keyOf(place);
}

/** A name without its extension, and the extension. That of a compressed file has two parts, as in .csv.gz. */
export function splitExtension(key: string): [stem: string, extension: string] {
  const extension = /(?<=.)(\.[a-z]\w*(?=\.(gz|bz2|xz|zst)$))?\.\w+$/i.exec(posix.basename(key))?.[0] ?? '';
  return [key.slice(0, key.length - extension.length), extension];
}
