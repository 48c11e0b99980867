import type { Collection } from 'mongodb';
import { SESSIONS } from '../../platform/backup/backup.ts';
import { isDuplicateKey, type Db } from '../../platform/mongo.ts';

export interface UserRecord {
  name: string;
  /** The provider's own, unchanging id of the account. */
  subject: string;
  groups: string[];
  signInDate: Date;
}

interface SessionDocument {
  /** The hash of the cookie. */
  _id: string;
  user: string;
  expireDate: Date;
}

/** Those who have signed in with the provider, and their sessions. */
export class UserStore {
  readonly #users: Collection<UserRecord>;
  readonly #sessions: Collection<SessionDocument>;

  constructor(db: Db) {
    this.#users = db.collection('users');
    this.#sessions = db.collection(SESSIONS);
  }

  async prepare(): Promise<void> {
    await this.#users.createIndex({ name: 1 }, { unique: true });
    await this.#sessions.createIndex({ expireDate: 1 }, { expireAfterSeconds: 0 });
  }

  /** False if another account has the name. */
  async save(user: UserRecord): Promise<boolean> {
    const filter = { name: user.name, subject: user.subject };
    try {
      await this.#users.replaceOne(filter, user, { upsert: true });
      return true;
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
      // The same account may have signed in twice at once.
      return (await this.#users.replaceOne(filter, user)).matchedCount > 0;
    }
  }

  find(name: string): Promise<UserRecord | null> {
    return this.#users.findOne({ name });
  }

  all(): Promise<UserRecord[]> {
    return this.#users.find().toArray();
  }

  async forget(name: string): Promise<void> {
    await this.#sessions.deleteMany({ user: name });
    await this.#users.deleteOne({ name });
  }

  async startSession(hash: string, user: string, expireDate: Date): Promise<void> {
    await this.#sessions.insertOne({ _id: hash, user, expireDate });
  }

  async findBySession(hash: string, now: Date): Promise<UserRecord | null> {
    const session = await this.#sessions.findOne({ _id: hash, expireDate: { $gt: now } });
    return session && this.find(session.user);
  }

  async endSession(hash: string): Promise<void> {
    await this.#sessions.deleteOne({ _id: hash });
  }
}
