import type { Peer } from '../../platform/http/handlers.ts';

/**
 * Whether a browser says that the request comes from one of Heddle's own pages; undefined if no browser speaks.
 * Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin with every write.
 */
export function isFromOwnPage({ headers, origin }: Peer, publicUrl: string | undefined): boolean | undefined {
  if (headers['sec-fetch-site']) return headers['sec-fetch-site'] === 'same-origin';
  if (!headers.origin) return undefined;
  return [origin, publicUrl && new URL(publicUrl).origin].includes(headers.origin.toLowerCase());
}
