import type { Collection } from 'mongodb';
import type { Db } from '../../platform/mongo.ts';

const KEPT_SECONDS = 30 * 86_400;

export interface TokenRecord {
  id: string;
  hash: string;
  name: string;
  owner: string;
  createdBy: string;
  /** The token that it was made with, the one that made that, and so on. */
  ancestors: string[];
  createDate: Date;
  expireDate: Date;
  lastUseDate: Date | null;
  revoked: boolean;
}

type Selection = Partial<Pick<TokenRecord, 'id' | 'owner' | 'createdBy'>>;

export class TokenStore {
  readonly #tokens: Collection<TokenRecord>;

  constructor(db: Db) {
    this.#tokens = db.collection('tokens');
  }

  async prepare(): Promise<void> {
    await this.#tokens.createIndexes([
      { key: { id: 1 }, unique: true },
      { key: { hash: 1 }, unique: true },
      { key: { expireDate: 1 }, expireAfterSeconds: KEPT_SECONDS },
    ]);
  }

  async add(token: TokenRecord): Promise<void> {
    await this.#tokens.insertOne({ ...token });
  }

  findByHash(hashes: string[]): Promise<TokenRecord | null> {
    return this.#tokens.findOne({ hash: { $in: hashes } });
  }

  select(selection: Selection): Promise<TokenRecord[]> {
    return this.#tokens.find(selection).toArray();
  }

  async used(id: string, lastUseDate: Date): Promise<void> {
    await this.#tokens.updateOne({ id }, { $set: { lastUseDate } });
  }

  /** Revokes those made with them too. The second pass finds any that was being made during the first. */
  async revoke(ids: string[]): Promise<void> {
    const family = { $or: [{ id: { $in: ids } }, { ancestors: { $in: ids } }] };
    for (let pass = 0; pass < 2; pass++) await this.#tokens.updateMany(family, { $set: { revoked: true } });
  }
}
