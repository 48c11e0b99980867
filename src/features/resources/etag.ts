import { HeddleError } from '../../platform/errors.ts';
import type { Resource } from './kind-rules.ts';

export function etagOf({ id, version }: Pick<Resource, 'id' | 'version'>): string {
  return `"${id}-${version}"`;
}

export function checkEtag(
  resource: Pick<Resource, 'id' | 'version'> | undefined,
  ifMatch: string | undefined,
): void {
  if (ifMatch === undefined) return;
  // A proxy that compresses answers marks their ETags as weak.
  const tags = ifMatch.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  if (resource && (tags.includes('*') || tags.includes(etagOf(resource)))) return;
  throw new HeddleError('stale', 'It has changed since it was read.', {
    hint: 'Read it again, and redo the change.',
  });
}
