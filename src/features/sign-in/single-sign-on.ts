import { AUTH_BASE, SIGN_IN_ERROR, type Identity } from '../../contract/sign-in.ts';
import type { OidcConfig } from '../../platform/config.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Mount, Peer, RawReply, RawRequest } from '../../platform/http/handlers.ts';
import { Attempts } from './attempts.ts';
import { userFrom } from './claims.ts';
import { Cookie } from './cookie.ts';
import { Provider, type Challenge } from './provider.ts';
import type { Sessions } from './sessions.ts';

const PENDING_SECONDS = 600;

/** A sign-in under way. The browser keeps it, sealed, so that a stranger can make Heddle store nothing. */
interface Pending extends Challenge {
  page: string;
  until: number;
}

/** The console's page to come back to. Whatever is appended to the public URL after a slash cannot change its host. */
export function pageToOpen(asked: string | null): string {
  return asked && /^\/[!-~]{0,1500}$/.test(asked) ? asked : '/';
}

/** The two routes of the authorization code flow. */
export function singleSignOn(
  { config, clock, secrets, log }: Platform,
  oidc: OidcConfig,
  { sessions, onSignIn }: { sessions: Sessions; onSignIn: (identity: Identity, peer: Peer) => Promise<void> },
): Mount {
  const home = config.publicUrl!;
  const provider = new Provider(oidc, `${home}${AUTH_BASE}/callback`);
  const cookie = new Cookie('heddle_sign_in', config);
  const attempts = new Attempts(clock);
  const redirect = (location: string, ...cookies: string[]): RawReply => ({
    status: 303,
    headers: { location, 'set-cookie': cookies },
  });

  async function login({ query }: RawRequest): Promise<RawReply> {
    const { url, challenge } = await provider.challenge().catch((error: unknown) => {
      log.warn({ err: error }, 'a sign-in could not start');
      throw error;
    });
    const until = clock.now().getTime() + PENDING_SECONDS * 1000;
    const pending: Pending = { ...challenge, page: pageToOpen(query.get('to')), until };
    return redirect(url, cookie.set(secrets.seal(JSON.stringify(pending)), PENDING_SECONDS));
  }

  function pendingOf(peer: Peer): Pending | undefined {
    try {
      const pending = JSON.parse(secrets.open(cookie.read(peer) ?? '')) as Pending;
      return pending.until > clock.now().getTime() ? pending : undefined;
    } catch {
      return undefined;
    }
  }

  async function callback({ peer, query }: RawRequest): Promise<RawReply> {
    const pending = pendingOf(peer);
    if (!pending) {
      throw new HeddleError(
        'unauthenticated',
        `This browser started no sign-in at ${home} in the last ${PENDING_SECONDS / 60} minutes.`,
      );
    }
    attempts.require(peer.address);
    const claims = await provider.redeem(query, pending).catch((error: unknown) => {
      if (hasCode(error, 'unauthenticated')) attempts.failed(peer.address, query.toString());
      throw error;
    });
    const session = await sessions.start({ ...userFrom(claims, oidc), subject: claims.sub });
    await onSignIn(session.identity, peer);
    return redirect(home + pending.page, session.cookie, cookie.clear());
  }

  return {
    path: AUTH_BASE,
    isPublic: true,
    async handle(request) {
      const route = `${request.method} ${request.segments.join('/')}`;
      if (route === 'GET login') return login(request);
      if (route === 'GET callback') return callback(request);
      return { status: 404 };
    },
    // Only the code travels, so that no link can put its own words on the sign-in page.
    refuse: ({ code }) => redirect(`${home}/?${SIGN_IN_ERROR}=${code}`),
  };
}
