import { createHash, timingSafeEqual } from 'node:crypto';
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

/** Tools made for Connect know only basic authentication, so the token is also taken as its password. */
function presentedToken(authorization = ''): string {
  const [, scheme = '', credentials = ''] = /^(\w+) +(.*)$/.exec(authorization) ?? [];
  if (scheme.toLowerCase() === 'bearer') return credentials;
  if (scheme.toLowerCase() !== 'basic') return '';
  return Buffer.from(credentials, 'base64')
    .toString()
    .replace(/^[^:]*:/, '');
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** The caller's name. Throws `unauthenticated`. */
export function identify(request: Request, adminToken: string | undefined): string {
  if (adminToken === undefined) return 'local';
  const token = presentedToken(request.headers.authorization);
  if (timingSafeEqual(digest(token), digest(adminToken))) return 'admin';
  throw new HeddleError('unauthenticated', token ? 'The token is not valid.' : 'This server needs a token.', {
    hint: 'Send "Authorization: Bearer <token>". The CLI reads HEDDLE_TOKEN.',
  });
}
