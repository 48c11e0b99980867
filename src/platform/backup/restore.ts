import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import { BSON, type Collection, type Db, type Document } from 'mongodb';
import { HeddleError, messageOf } from '../errors.ts';
import { FORMAT, formatObstacle, formats } from '../format.ts';
import { Leases } from '../lease.ts';
import { formatAfter, MIGRATIONS } from '../migrations.ts';
import { insertNew } from '../mongo.ts';
import { framesOf, KINDS, type CollectionLayout, type End, type Header } from './archive.ts';
import { isInUse, type BackupSummary } from './backup.ts';

const BATCH = { documents: 2000, bytes: 8 * 2 ** 20 };
/** Keeps each number's type. */
const EXACTLY = { promoteValues: false, bsonRegExp: true };

export interface RestoreOptions {
  replace: boolean;
  /** Runs on the restored data, before any server may use it. */
  adjust(backup: Header, now: Date): Promise<void>;
}

/** Reads a backup to its end. Throws `invalid` unless it is whole. */
export async function inspect(open: () => Readable): Promise<{ summary: BackupSummary; end: End }> {
  let header: Header | undefined;
  let end: End | undefined;
  let [collections, documents] = [0, 0];
  try {
    for await (const { kind, bson } of framesOf(open())) {
      if (end) throw new Error('it goes on after its end');
      if (kind === KINDS.header) header = BSON.deserialize(bson) as Header;
      else if (kind === KINDS.end) end = BSON.deserialize(bson) as End;
      else if (kind === KINDS.collection) collections++;
      else documents++;
    }
    if (!header || end?.documents !== documents) throw new Error('a part is missing');
  } catch (error) {
    const problem = (error as NodeJS.ErrnoException).syscall ? 'cannot be read' : 'is not a whole backup';
    throw new HeddleError('invalid', `The file ${problem}: ${messageOf(error)}.`);
  }
  return { summary: { ...header, format: end.format.version, collections, documents }, end };
}

async function clear(db: Db, replace: boolean): Promise<void> {
  const listed = await db.listCollections({}, { nameOnly: true }).toArray();
  const names = listed.map(({ name }) => name).filter((name) => !name.startsWith('system.'));
  if (names.length > 0 && !replace) {
    throw new HeddleError('conflict', `The database "${db.databaseName}" is not empty.`, {
      hint: 'Restore into another one, or pass --replace to drop all that it holds.',
    });
  }
  if (await isInUse(db)) {
    throw new HeddleError('conflict', `A server or a runner is using the database "${db.databaseName}".`, {
      hint: 'Stop them all first. One that was killed counts for 10 s more.',
    });
  }
  // First, so that no server takes a restore that was cut off for the whole.
  const marker: Collection = db.collection(formats(db).collectionName);
  await marker.replaceOne(FORMAT as Document, { restoring: true }, { upsert: true });
  for (const name of names) if (name !== marker.collectionName) await db.dropCollection(name);
}

/** The indexes come first: a live backup can hold two documents that had one unique key at different moments. */
async function load(db: Db, file: Readable): Promise<number> {
  let collection: Collection | undefined;
  let [bytes, inserted] = [0, 0];
  const batch: Document[] = [];
  for await (const { kind, bson } of framesOf(file)) {
    if (kind !== KINDS.document || batch.length === BATCH.documents || bytes > BATCH.bytes) {
      if (collection) inserted += await insertNew(collection, batch.splice(0));
      bytes = 0;
    }
    if (kind === KINDS.document) {
      batch.push(BSON.deserialize(bson, EXACTLY));
      bytes += bson.length;
    } else if (kind === KINDS.collection) {
      const { name, options, indexes } = BSON.deserialize(bson) as CollectionLayout;
      collection = await db.createCollection(name, options);
      if (indexes.length > 0) await collection.createIndexes(indexes);
    }
  }
  return inserted;
}

/** Checks the whole backup before it touches the database, and leaves that on hold. */
export async function restore(
  db: Db,
  open: () => Readable,
  options: RestoreOptions,
): Promise<BackupSummary & { leftOut: number }> {
  const { summary, end } = await inspect(open);
  const obstacle = formatObstacle(end.format, formatAfter(MIGRATIONS));
  if (obstacle) throw obstacle;
  await clear(db, options.replace);
  const inserted = await load(db, open());

  const restoreDate = new Date();
  await new Leases(db).releaseAll();
  await options.adjust(summary, restoreDate);
  const { date: backupDate, live } = summary;
  const restoration = { id: randomUUID(), backupDate, restoreDate, live, released: null };
  await formats(db).replaceOne(FORMAT, { ...end.format, restoration });
  return { ...summary, leftOut: summary.documents - inserted };
}
