import type { Identity } from '../../contract/sign-in.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Peer } from '../../platform/http/handlers.ts';
import { Cookie } from './cookie.ts';
import { hashOf, newSecret } from './credentials.ts';
import type { UserRecord, UserStore } from './user-store.ts';

const identityOf = ({ name, groups }: Pick<UserRecord, 'name' | 'groups'>): Identity => ({
  name,
  groups,
  via: 'session',
  admin: false,
});

/** The sessions of browsers. They are in MongoDB, so every server knows them, and one that is ended is gone at once. */
export class Sessions {
  readonly #platform: Platform;
  readonly #users: UserStore;
  readonly #cookie: Cookie;

  constructor(platform: Platform, users: UserStore) {
    this.#platform = platform;
    this.#users = users;
    this.#cookie = new Cookie('heddle_session', platform.config);
  }

  isCarriedBy(peer: Peer): boolean {
    return this.#cookie.read(peer) !== undefined;
  }

  /** Grants go by name, so a name stays with the first account that had it. Throws `forbidden` for any other. */
  async start(user: Omit<UserRecord, 'signInDate'>): Promise<{ identity: Identity; cookie: string }> {
    const { clock, config } = this.#platform;
    const signInDate = clock.now();
    if (!(await this.#users.save({ ...user, signInDate }))) {
      throw new HeddleError(
        'forbidden',
        `Another account at the provider has signed in as "${user.name}" before.`,
      );
    }
    const [secret, seconds] = [newSecret(), config.sessionHours * 3600];
    await this.#users.startSession(
      hashOf(secret),
      user.name,
      new Date(signInDate.getTime() + seconds * 1000),
    );
    return { identity: identityOf(user), cookie: this.#cookie.set(secret, seconds) };
  }

  async find(peer: Peer): Promise<Identity | undefined> {
    const secret = this.#cookie.read(peer);
    const user = secret && (await this.#users.findBySession(hashOf(secret), this.#platform.clock.now()));
    return user ? identityOf(user) : undefined;
  }

  /** Gives the header that removes the cookie. */
  async end(peer: Peer): Promise<string> {
    const secret = this.#cookie.read(peer);
    if (secret) await this.#users.endSession(hashOf(secret));
    return this.#cookie.clear();
  }
}
