import type { Identity } from '../../contract/sign-in.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { Peer } from '../../platform/http/handlers.ts';
import { presentedToken, sameSecret } from './credentials.ts';

function identify({ headers }: Peer, adminToken: string | undefined): Identity {
  if (adminToken === undefined) return { name: 'local', groups: [], via: 'none', admin: true };
  const token = presentedToken(headers.authorization);
  if (sameSecret(token, adminToken)) return { name: 'admin', groups: [], via: 'admin-token', admin: true };
  throw new HeddleError('unauthenticated', token ? 'The token is not valid.' : 'This server needs a token.', {
    hint: 'Send "Authorization: Bearer <token>". The CLI reads HEDDLE_TOKEN.',
  });
}

export function signInFeature({ config }: Platform): Feature {
  return {
    intercept(visit, next) {
      if (!visit.isPublic) visit.identity = identify(visit.peer, config.adminToken);
      return next();
    },
  };
}
