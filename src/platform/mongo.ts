import {
  MongoBulkWriteError,
  type Collection,
  type Document,
  type OptionalUnlessRequiredId,
  MongoClient,
  ObjectId,
  MongoNetworkError,
  MongoServerError,
  MongoServerSelectionError,
  type Db,
} from 'mongodb';
import { HeddleError, messageOf } from './errors.ts';
import { literalPattern } from './listing.ts';

export type { Db };

const DUPLICATE_KEY = 11000;
/** InterruptedAtShutdown, ShutdownInProgress, NotWritablePrimary, InterruptedDueToReplStateChange. */
const GOING_AWAY = new Set<unknown>([11600, 91, 10107, 11602]);

/** The database named in the URL, else `heddle`. Nothing connects until `db.client.connect()`. */
export function openDatabase(url: string): Db {
  try {
    const client = new MongoClient(url, {
      appName: 'heddle',
      ignoreUndefined: true,
      // By default a standalone server answers before its journal is written, and a crash loses those writes.
      // Asked for a majority, it starts that write but does not wait for it. A replica set fills in its own default `w`.
      ...(!/[?&](w|journal)=/i.test(url) && { writeConcern: { journal: true } }),
      serverSelectionTimeoutMS: 3000,
      connectTimeoutMS: 5000,
      socketTimeoutMS: 120_000,
    });
    return client.db(/^[^/]*\/\/[^/]*\/[^?]/.test(url) ? undefined : 'heddle');
  } catch (error) {
    const reason = messageOf(error).replaceAll(url, 'the URL');
    throw new HeddleError('invalid', `HEDDLE_MONGO_URL is not a MongoDB URL: ${reason}`);
  }
}

/** Unique, and later ones sort later within one process. */
export function newId(): string {
  return new ObjectId().toHexString();
}

export function isDuplicateKey(error: unknown): boolean {
  return error instanceof MongoServerError && error.code === DUPLICATE_KEY;
}

/** Inserts the documents that no unique index holds yet, and says how many those were. */
export async function insertNew<D extends Document>(
  collection: Collection<D>,
  documents: OptionalUnlessRequiredId<D>[],
): Promise<number> {
  if (documents.length === 0) return 0;
  try {
    await collection.insertMany(documents, { ordered: false, forceServerObjectId: true });
    return documents.length;
  } catch (error) {
    const faults = error instanceof MongoBulkWriteError ? [error.writeErrors].flat() : [];
    if (faults.length === 0 || faults.some(({ code }) => code !== DUPLICATE_KEY)) throw error;
    return documents.length - faults.length;
  }
}

export function isMongoDown(error: unknown): boolean {
  // A bulk write wraps whatever the driver met.
  if (error instanceof MongoBulkWriteError && error.errorResponse instanceof Error)
    return isMongoDown(error.errorResponse);
  if (error instanceof MongoServerError) return GOING_AWAY.has(error.code);
  // The driver passes the socket's own error on when it writes to a connection that has just been closed.
  if (error instanceof Error && 'code' in error && error.code === 'EPIPE')
    return /[\\/]mongodb[\\/]/.test(error.stack ?? '');
  return error instanceof MongoNetworkError || error instanceof MongoServerSelectionError;
}

/** A filter for text that contains `text` literally, in any letter case. */
export function containing(text: string): { $regex: string; $options: 'i' } {
  return { $regex: literalPattern(text), $options: 'i' };
}
