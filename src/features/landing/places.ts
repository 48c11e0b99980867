import { keyOfPath } from '../../adapters/storage/index.ts';
import type { ZoneSpec } from '../../contract/landing/zone.ts';
import { faultOf, hasWildcard } from '../storage/index.ts';

export const baseOf = ({ basePath }: ZoneSpec): string => keyOfPath(basePath);
export const rawOf = ({ name, rawPath = `raw/${name}` }: ZoneSpec): string => keyOfPath(rawPath);

/** A folder counts as within itself. */
export function isWithin(key: string, folder: string): boolean {
  return folder === '' || `${key}/`.startsWith(`${folder}/`);
}

/** Why a path cannot be handed to a task, if it cannot. */
export function pathFault(path: string): string | undefined {
  return hasWildcard(path) ? 'must not hold * or ?' : faultOf(path);
}

const PARTIAL =
  /^(\.|~\$|_temporary$)|\.(filepart|part|partial|crdownload|download|uploading|tmp|temp|_copying_)$/i;

/** Whether a file or folder is hidden, or named as tools name what they are still writing. */
export const isPartial = (name: string): boolean => PARTIAL.test(name);
