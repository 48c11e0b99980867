import type { Page } from '../../contract/list.ts';
import {
  DEFAULT_TOKEN_DAYS,
  SERVICE_PREFIX,
  type Identity,
  type IssuedToken,
  type NewToken,
  type Token,
  type TokenQuery,
} from '../../contract/sign-in.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { newId } from '../../platform/mongo.ts';
import { ADMIN } from './claims.ts';
import { hashOf, newSecret } from './credentials.ts';
import { TokenStore, type TokenRecord } from './token-store.ts';

/** Lets secret scanners, and Heddle, tell an API token from other text. */
const PREFIX = 'heddle_';
const SHAPE = new RegExp(`^${PREFIX}[\\w-]{43}$`);
const MAX_ACTIVE = 100;
const DAY_MS = 86_400_000;
const USE_PRECISION_MS = 60_000;

function viewOf(record: TokenRecord, now: Date): Token {
  const { id, name, owner, createdBy, revoked, createDate, expireDate, lastUseDate } = record;
  return {
    id,
    name,
    owner,
    state: revoked ? 'REVOKED' : expireDate <= now ? 'EXPIRED' : 'ACTIVE',
    createDate: createDate.toISOString(),
    createdBy,
    expireDate: expireDate.toISOString(),
    lastUseDate: lastUseDate?.toISOString() ?? null,
  };
}

/** API tokens. They hold no rights: each stands for its owner, whose grants are looked up with every request. */
export class Tokens {
  readonly #platform: Platform;
  readonly #store: TokenStore;

  constructor(platform: Platform) {
    this.#platform = platform;
    this.#store = new TokenStore(platform.db);
  }

  prepare(): Promise<void> {
    return this.#store.prepare();
  }

  async issue(
    maker: Identity,
    owner: string,
    { name, days = DEFAULT_TOKEN_DAYS }: NewToken,
  ): Promise<IssuedToken> {
    const { config, clock } = this.#platform;
    if (!config.needsSignIn) {
      throw new HeddleError('conflict', 'Sign-in is off, so this server takes no tokens.', {
        hint: 'Set HEDDLE_ADMIN_TOKEN or HEDDLE_OIDC_ISSUER.',
      });
    }
    if ((await this.list({ owner }, { state: 'ACTIVE' })).total >= MAX_ACTIVE) {
      throw new HeddleError('conflict', `"${owner}" has ${MAX_ACTIVE} tokens already.`, {
        hint: 'Revoke one.',
      });
    }
    const [parent] = maker.token ? await this.#store.select({ id: maker.token.id }) : [];
    const now = clock.now();
    const token = PREFIX + newSecret();
    const record: TokenRecord = {
      id: newId(),
      hash: owner === ADMIN ? this.#adminHash(token) : hashOf(token),
      name,
      owner,
      createdBy: maker.name,
      ancestors: parent ? [parent.id, ...parent.ancestors] : [],
      createDate: now,
      expireDate: new Date(Math.min(now.getTime() + days * DAY_MS, parent?.expireDate.getTime() ?? Infinity)),
      lastUseDate: null,
      revoked: false,
    };
    await this.#store.add(record);
    // Its maker may have been revoked while this request was on its way.
    if (parent && (await this.#store.select({ id: parent.id }))[0]?.revoked) {
      await this.#store.revoke([record.id]);
      throw new HeddleError('unauthenticated', 'The token has been revoked.');
    }
    return { ...viewOf(record, now), token };
  }

  /** The token with this text, in whatever state. */
  async find(text: string): Promise<Token | undefined> {
    const record = SHAPE.test(text) && (await this.#store.findByHash([hashOf(text), this.#adminHash(text)]));
    return record ? viewOf(record, this.#platform.clock.now()) : undefined;
  }

  async used({ id, lastUseDate }: Token): Promise<void> {
    const now = this.#platform.clock.now();
    if (!lastUseDate || now.getTime() - Date.parse(lastUseDate) >= USE_PRECISION_MS)
      await this.#store.used(id, now);
  }

  async list(whose: { owner?: string; createdBy?: string }, query: TokenQuery): Promise<Page<Token>> {
    const now = this.#platform.clock.now();
    const tokens = (await this.#store.select(whose)).map((record) => viewOf(record, now));
    return listPage(
      tokens.filter(({ state }) => state === (query.state ?? state)),
      query,
      { sort: '-createDate', searched: ({ id, name, owner, createdBy }) => [id, name, owner, createdBy] },
    );
  }

  /** Given `createdBy`, the tokens of others do not exist. */
  async revoke(id: string, createdBy?: string): Promise<void> {
    if ((await this.#store.select({ id, createdBy })).length === 0) throw notFound('token', id);
    await this.#store.revoke([id]);
  }

  async revokeAllOf(owner: string): Promise<void> {
    await this.#store.revoke((await this.#store.select({ owner })).map(({ id }) => id));
  }

  async metrics(): Promise<string> {
    const { items } = await this.list({}, { state: 'ACTIVE', limit: Infinity });
    return renderMetrics([
      {
        name: 'heddle_service_token_expiry_timestamp_seconds',
        help: 'When each active token of a service stops working.',
        series: items
          .filter(({ owner }) => owner.startsWith(SERVICE_PREFIX))
          .map(({ id, name, owner, expireDate }) => [
            { service: owner.slice(SERVICE_PREFIX.length), name, id },
            Date.parse(expireDate) / 1000,
          ]),
      },
    ]);
  }

  /** The first admin's tokens stop working when the admin token changes. */
  #adminHash(text: string): string {
    return hashOf(`${text} ${this.#platform.config.adminToken ?? ''}`);
  }
}
