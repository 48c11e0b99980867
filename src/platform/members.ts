import type { Collection, Db } from 'mongodb';

/** Less than a lease's, so that a dead server has left by the time that its leases lapse. */
const LIFE_MS = 7000;

/** A server or runner that is using the database. */
export interface Member {
  _id: string;
  name: string;
  /** The highest that its release knows. */
  format: number;
  /** The ids of its HEDDLE_SECRET_KEY, and of the key that it seals with. */
  wantedKey: string;
  sealingKey: string;
  /** The names of the loops that it is ready to run. */
  loops: string[];
}

/** Who has been heard from lately, by MongoDB's clock. */
export class Members {
  static readonly COLLECTION = 'members';
  readonly #members: Collection<Member>;

  constructor(db: Db) {
    this.#members = db.collection(Members.COLLECTION);
  }

  async prepare(): Promise<void> {
    await this.#members.createIndex({ expires: 1 }, { expireAfterSeconds: 0 });
  }

  async announce(member: Member): Promise<void> {
    const fields = [{ $literal: member }, { expires: { $add: ['$$NOW', LIFE_MS] } }];
    await this.#members.updateOne({ _id: member._id }, [{ $replaceWith: { $mergeObjects: fields } }], {
      upsert: true,
    });
  }

  async remove(_id: string): Promise<void> {
    await this.#members.deleteOne({ _id });
  }

  live(): Promise<Member[]> {
    return this.#members.find({ $expr: { $gt: ['$expires', '$$NOW'] } }, { sort: { name: 1 } }).toArray();
  }
}
