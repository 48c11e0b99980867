import type { Request } from 'express';
import { isLoopback } from '../config.ts';
import { HeddleError } from '../errors.ts';

/** With no token, only the loopback address protects the server, and any web page can make a browser reach that. */
export function refuseOtherSites(request: Request): void {
  const { host = '', origin } = request.headers;
  const hint = 'Set HEDDLE_ADMIN_TOKEN to serve other host names and origins.';
  if (!isLoopback(host.replace(/:\d+$/, ''))) {
    throw new HeddleError('forbidden', 'This server answers only to localhost and loopback addresses.', {
      hint,
    });
  }
  if (origin !== undefined && origin.toLowerCase() !== `http://${host.toLowerCase()}`) {
    throw new HeddleError('forbidden', 'Requests from another origin are refused.', { hint });
  }
}
