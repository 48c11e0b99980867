import { isLoopback } from '../config.ts';
import { HeddleError } from '../errors.ts';
import type { Peer } from './handlers.ts';

/** With sign-in off, only the loopback address protects the server, and any web page can make a browser reach that. */
export function refuseOtherSites(peer: Peer): void {
  const { host = '', origin } = peer.headers;
  const hint = 'Set HEDDLE_ADMIN_TOKEN to serve other host names and origins.';
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    throw new HeddleError('forbidden', 'This server answers only to localhost and loopback addresses.', {
      hint,
    });
  }
  if (origin !== undefined && origin.toLowerCase() !== peer.origin) {
    throw new HeddleError('forbidden', 'Requests from another origin are refused.', { hint });
  }
}
