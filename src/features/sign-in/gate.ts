import type { Operation } from '../../contract/operation.ts';
import { operations } from '../../contract/operations.ts';
import { SERVICE_PREFIX, type Identity, type Token } from '../../contract/sign-in.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { refuseOtherSites } from '../../platform/http/guard.ts';
import type { Peer, Visit } from '../../platform/http/handlers.ts';
import { Attempts } from './attempts.ts';
import { ADMIN } from './claims.ts';
import { presentedToken, sameSecret } from './credentials.ts';
import { isFromOwnPage } from './cross-site.ts';
import type { Sessions } from './sessions.ts';
import type { Tokens } from './tokens.ts';
import type { UserStore } from './user-store.ts';

const RECHECK_MS = 10_000;
const HINT = 'Send "Authorization: Bearer <token>". The CLI reads HEDDLE_TOKEN.';

const unauthenticated = (why: string, hint = HINT): HeddleError =>
  new HeddleError('unauthenticated', why, { hint });

interface Parts {
  users: UserStore;
  sessions: Sessions;
  tokens: Tokens;
}

/** Finds out who is asking, and turns away whom it does not know. */
export class Gate {
  readonly #platform: Platform;
  readonly #parts: Parts;
  readonly #attempts: Attempts;

  constructor(platform: Platform, parts: Parts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#attempts = new Attempts(platform.clock);
  }

  async admit(visit: Visit, next: () => Promise<unknown>): Promise<unknown> {
    const { needsSignIn, metricsToken } = this.#platform.config;
    if (!needsSignIn) refuseOtherSites(visit.peer);
    if (visit.route === '/metrics' && metricsToken) this.#requireMetricsToken(visit.peer, metricsToken);
    if (visit.isPublic) return next();
    if (!needsSignIn) {
      visit.identity = { name: 'local', groups: [], via: 'none', admin: true };
      return next();
    }
    visit.identity = await this.#identify(visit.peer);
    this.#refuseCrossSiteWrite(visit);
    const answer = await next();
    const operation: Operation | undefined = visit.id && operations[visit.id];
    const canEnd = operation?.stream && visit.identity.via !== 'admin-token';
    return canEnd ? this.#whileSignedIn(answer as AsyncIterable<unknown>, visit.peer) : answer;
  }

  async #identify(peer: Peer): Promise<Identity> {
    const { sessions, tokens } = this.#parts;
    const text = presentedToken(peer.headers.authorization);
    const token = await tokens.find(text);
    if (token) return this.#ownerOf(token);
    if (text && this.#guesses(peer, text, this.#platform.config.adminToken))
      return { name: ADMIN, groups: [], via: 'admin-token', admin: true };
    if (text) throw unauthenticated('The token is not valid.');
    if (!sessions.isCarriedBy(peer)) throw unauthenticated('This server needs a token.');
    const identity = await sessions.find(peer);
    if (!identity) throw unauthenticated('The session has ended.', 'Sign in again.');
    return identity;
  }

  async #ownerOf(token: Token): Promise<Identity> {
    const { id, name, owner, state, expireDate } = token;
    const isUser = owner !== ADMIN && !owner.startsWith(SERVICE_PREFIX);
    const user = isUser ? await this.#parts.users.find(owner) : { groups: [] };
    if (state !== 'ACTIVE' || !user) {
      const end = state === 'EXPIRED' ? `expired at ${expireDate}` : 'has been revoked';
      throw unauthenticated(`The token "${name}" of ${owner} ${end}.`, 'Make a new one.');
    }
    await this.#parts.tokens.used(token);
    return {
      name: owner,
      groups: user.groups,
      via: 'token',
      admin: owner === ADMIN,
      token: { id, name, expireDate },
    };
  }

  /** Only what a person chose can be guessed, so sessions and API tokens work from an address that is locked out. */
  #guesses({ address }: Peer, text: string, secret: string | undefined): boolean {
    this.#attempts.require(address);
    if (secret !== undefined && sameSecret(text, secret)) return true;
    this.#attempts.failed(address, text);
    return false;
  }

  #requireMetricsToken(peer: Peer, secret: string): void {
    const text = presentedToken(peer.headers.authorization);
    if (text && this.#guesses(peer, text, secret)) return;
    throw unauthenticated(
      'The metrics need their own token.',
      'Send HEDDLE_METRICS_TOKEN as a bearer token.',
    );
  }

  /** A browser adds a cookie, or a password that it was once given, to any site's requests. It never adds a bearer token. */
  #refuseCrossSiteWrite({ method, peer, identity }: Visit): void {
    if (['GET', 'HEAD'].includes(method) || /^bearer +\S/i.test(peer.headers.authorization ?? '')) return;
    if (isFromOwnPage(peer, this.#platform.config.publicUrl) ?? identity.via !== 'session') return;
    throw new HeddleError('forbidden', "A browser may change things only from Heddle's own pages.", {
      hint: 'Scripts and other sites send an API token as a bearer token.',
    });
  }

  /** A stream must not outlive the session or token that opened it. */
  async *#whileSignedIn(lines: AsyncIterable<unknown>, peer: Peer): AsyncGenerator {
    const { clock } = this.#platform;
    let checked = clock.now().getTime();
    for await (const line of lines) {
      if (clock.now().getTime() - checked >= RECHECK_MS) {
        await this.#identify(peer);
        checked = clock.now().getTime();
      }
      yield line;
    }
  }
}
