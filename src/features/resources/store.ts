import { ObjectId, type Collection, type Filter } from 'mongodb';
import type { CommonSpec } from '../../contract/resource.ts';
import type { Platform } from '../../platform/feature.ts';
import { isDuplicateKey } from '../../platform/mongo.ts';
import type { SecretBox } from '../../platform/secret-box.ts';
import { VersionedCache } from '../../platform/versioned-cache.ts';
import { commonView, type Resource } from './kind-rules.ts';
import type { SpecPair } from './secrets.ts';

interface RevisionFields {
  revision: number;
  /** Masked JSON. It is text because a spec's keys hold dots and dollar signs. */
  spec: string;
  /** The whole spec, encrypted. */
  sealed: string;
  date: Date;
  by: string;
  reason: string;
}

/** The current revision lives here, so that one atomic write makes it; it is archived before the next replaces it. */
interface ResourceDocument extends RevisionFields {
  _id: ObjectId;
  kind: string;
  name: string;
  claim?: string;
  /** False for a tombstone, which takes it out of the unique indexes. */
  live: boolean;
  version: number;
  control?: unknown;
  applySet: string | null;
  createDate: Date;
}

export interface StoredRevision<S> extends SpecPair<S> {
  revision: number;
  date: Date;
  by: string;
  reason: string;
}

export interface Write<S extends CommonSpec, C> {
  previous: Resource<S, C> | undefined;
  /** Left out when only the control or the set changes. */
  revision?: SpecPair<S> & { by: string; reason: string; claim: string | undefined };
  control: C;
  applySet: string | null;
}

export const byName = (a: { name: string }, b: { name: string }): number =>
  a.name < b.name ? -1 : Number(a.name > b.name);

/** The resources of one kind, and their revisions. */
export class ResourceStore<S extends CommonSpec, C> {
  readonly #resources: Collection<ResourceDocument>;
  readonly #revisions: Collection<RevisionFields & { resource: ObjectId }>;
  readonly #cache: VersionedCache<ResourceDocument, Resource<S, C>>;
  readonly #platform: Platform;
  readonly #kind: string;

  constructor(platform: Platform, kind: string) {
    this.#resources = platform.db.collection('resources');
    this.#revisions = platform.db.collection('revisions');
    this.#cache = new VersionedCache(this.#resources, (document) => this.#toResource(document));
    this.#platform = platform;
    this.#kind = kind;
  }

  static async prepare({ db }: Platform): Promise<void> {
    await db.collection('resources').createIndexes([
      { key: { kind: 1, live: 1, name: 1 } },
      { key: { kind: 1, name: 1 }, unique: true, partialFilterExpression: { live: true } },
      {
        key: { kind: 1, claim: 1 },
        unique: true,
        partialFilterExpression: { live: true, claim: { $exists: true } },
      },
    ]);
    await db.collection('revisions').createIndex({ resource: 1, revision: -1 }, { unique: true });
  }

  async find(by: { name: string } | { claim: string }): Promise<Resource<S, C> | undefined> {
    return (await this.#read({ ...by, live: true }))[0];
  }

  async findById(id: string): Promise<Resource<S, C> | undefined> {
    return (await this.#read({ _id: new ObjectId(id) }))[0];
  }

  /** In order of name. */
  async all({ tombstones = false } = {}): Promise<Resource<S, C>[]> {
    const resources = await this.#cache.read({ kind: this.#kind });
    return resources.filter(({ deleted }) => tombstones || !deleted).sort(byName);
  }

  async isLeaving(claim: string): Promise<boolean> {
    return (await this.#read({ claim, live: false })).length > 0;
  }

  /** Undefined when another write came first, or took the name or the claim. */
  async save({ previous, revision, control, applySet }: Write<S, C>): Promise<Resource<S, C> | undefined> {
    const date = this.#platform.clock.now();
    const revised = revision && {
      revision: (previous?.revision ?? 0) + 1,
      spec: JSON.stringify(revision.masked),
      sealed: this.#platform.secrets.seal(JSON.stringify(revision.spec)),
      date,
      by: revision.by,
      reason: revision.reason,
      claim: revision.claim,
    };
    const fields = { ...revised, control, applySet, version: (previous?.version ?? 0) + 1 };
    try {
      if (previous) {
        if (revision) await this.#archive(previous.id);
        return await this.#update(previous, fields);
      }
      const identity = {
        _id: new ObjectId(),
        kind: this.#kind,
        name: revision!.spec.name,
        live: true,
        createDate: date,
      };
      const document = { ...identity, ...revised!, ...fields };
      await this.#resources.insertOne(document);
      return this.#toResource(document);
    } catch (error) {
      if (isDuplicateKey(error)) return undefined;
      throw error;
    }
  }

  /** Undefined when another write came first. */
  bury(resource: Resource<S, C>): Promise<Resource<S, C> | undefined> {
    return this.#update(resource, { live: false, version: resource.version + 1 });
  }

  async purge(id: string): Promise<void> {
    await this.#revisions.deleteMany({ resource: new ObjectId(id) });
    await this.#resources.deleteOne({ _id: new ObjectId(id) });
  }

  /** Newest first. */
  async revisions(
    id: string,
    range: { from: number; to: number } | { since: Date },
  ): Promise<StoredRevision<S>[]> {
    const filter =
      'since' in range ? { date: { $gte: range.since } } : { revision: { $gte: range.from, $lte: range.to } };
    const current = await this.#resources.findOne({ _id: new ObjectId(id), ...filter });
    const archived = await this.#revisions.find({ resource: new ObjectId(id), ...filter }).toArray();
    const byNumber = new Map(
      [...archived, ...(current ? [current] : [])].map((stored) => [stored.revision, stored]),
    );
    return [...byNumber.values()]
      .sort((a, b) => b.revision - a.revision)
      .map(({ revision, date, by, reason, ...stored }) =>
        Object.assign(specPair<S>(stored, this.#platform.secrets), { revision, date, by, reason }),
      );
  }

  async #archive(id: string): Promise<void> {
    const current = await this.#resources.findOne({ _id: new ObjectId(id) });
    if (!current) return;
    const { _id: resource, revision, spec, sealed, date, by, reason } = current;
    await this.#revisions.updateOne(
      { resource, revision },
      { $setOnInsert: { spec, sealed, date, by, reason } },
      { upsert: true },
    );
  }

  async #update(
    { id, version }: Resource<S, C>,
    $set: Partial<ResourceDocument>,
  ): Promise<Resource<S, C> | undefined> {
    const filter = { _id: new ObjectId(id), version, live: true };
    const document = await this.#resources.findOneAndUpdate(filter, { $set }, { returnDocument: 'after' });
    return document ? this.#toResource(document) : undefined;
  }

  async #read(filter: Filter<ResourceDocument>): Promise<Resource<S, C>[]> {
    const documents = await this.#resources.find({ ...filter, kind: this.#kind }).toArray();
    return documents.map((document) => this.#toResource(document));
  }

  #toResource(document: ResourceDocument): Resource<S, C> {
    const { name, revision, version, applySet } = document;
    const id = document._id.toHexString();
    const pair = specPair<S>(document, this.#platform.secrets);
    const dates = { createDate: document.createDate.toISOString(), updateDate: document.date.toISOString() };
    const common = commonView(pair.masked, { id, revision, applySet, ...dates, updatedBy: document.by });
    return Object.assign(pair, {
      id,
      name,
      revision,
      version,
      control: document.control as C,
      deleted: !document.live,
      common,
    });
  }
}

/** The clear spec is decrypted on first use, and is not enumerable, so that no copy or log line takes it along. */
function specPair<S>(
  { spec, sealed }: Pick<RevisionFields, 'spec' | 'sealed'>,
  secrets: SecretBox,
): SpecPair<S> {
  let opened: S | undefined;
  const get = (): S => (opened ??= JSON.parse(secrets.open(sealed)) as S);
  return Object.defineProperty({ masked: JSON.parse(spec) as S }, 'spec', { get }) as SpecPair<S>;
}
