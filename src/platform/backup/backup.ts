import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import type { CollectionInfo, Db, IndexDescription } from 'mongodb';
import { HeddleError } from '../errors.ts';
import { FORMAT, formatObstacle, formats, type Format } from '../format.ts';
import { Leases } from '../lease.ts';
import { Members } from '../members.ts';
import { packageVersion } from '../package-files.ts';
import { frame, MAGIC, type CollectionLayout, type Header } from './archive.ts';

export interface BackupSummary extends Header {
  format: number;
  collections: number;
  documents: number;
}

const BLOCK_BYTES = 2 ** 16;
/** The collection of browsers' sessions. It is left out, so that a restore signs nobody in again. */
export const SESSIONS = 'sessions';

/** Whether a server or a runner is using the database. Those of format 1's first release show only by their leases. */
export async function isInUse(db: Db): Promise<boolean> {
  const [members, held] = await Promise.all([new Members(db).live(), new Leases(db).held('')]);
  return members.length + held.length > 0;
}

/**
 * A live database changes while it is read, so what is pointed at is read after what points at it: a file's chunks
 * after the file, and the leases after all that carries their fences. By name, revisions follow their resources, and
 * instances the cursors of their schedules.
 */
const rankOf = (name: string): number => (name === Leases.COLLECTION ? 2 : Number(name.endsWith('.chunks')));

async function layoutsOf(db: Db): Promise<CollectionLayout[]> {
  const left = [formats(db).collectionName, Members.COLLECTION, SESSIONS];
  const collections = (await db.listCollections<CollectionInfo>().toArray())
    .filter(({ name, type }) => type !== 'view' && !name.startsWith('system.') && !left.includes(name))
    .sort((a, b) => rankOf(a.name) - rankOf(b.name) || (a.name < b.name ? -1 : 1));
  return Promise.all(
    collections.map(async ({ name, options: { timeseries, expireAfterSeconds } = {} }) => {
      // The rest of what MongoDB lists follows from these, and differs between its versions.
      const { timeField, metaField, granularity } = (timeseries ?? {}) as Record<string, string>;
      const options = timeseries
        ? { timeseries: { timeField, metaField, granularity }, expireAfterSeconds }
        : {};
      const indexes = (await db.collection(name).indexes())
        .filter((index) => index.name !== '_id_')
        .map(({ v, ...index }) => index as IndexDescription);
      return { name, options, indexes };
    }),
  );
}

async function formatOf(db: Db): Promise<Format> {
  const format = await formats(db).findOne(FORMAT);
  if (!format) {
    throw new HeddleError('not_found', `Heddle has never used the database "${db.databaseName}".`, {
      hint: 'Check the database in HEDDLE_MONGO_URL.',
    });
  }
  const obstacle = formatObstacle(format, Infinity);
  if (obstacle) throw obstacle;
  return format;
}

/** Writes every collection as it is stored, so it needs no secret key and knows no format. */
export async function backUp(db: Db, open: () => Writable, signal?: AbortSignal): Promise<BackupSummary> {
  const before = await formatOf(db);
  const header: Header = { release: packageVersion(), date: new Date(), live: await isInUse(db) };
  const layouts = await layoutsOf(db);
  let documents = 0;

  async function* frames(): AsyncGenerator<Buffer> {
    yield Buffer.concat([MAGIC, frame('header', header)]);
    for (const layout of layouts) {
      const block = [frame('collection', layout)];
      let bytes = 0;
      for await (const raw of db.collection(layout.name).find<Uint8Array>({}, { raw: true })) {
        documents++;
        block.push(frame('document', raw));
        if ((bytes += raw.length) < BLOCK_BYTES) continue;
        yield Buffer.concat(block.splice(0));
        bytes = 0;
      }
      yield Buffer.concat(block);
    }
    const after = await formatOf(db);
    if (after.version !== before.version || after.restoration?.id !== before.restoration?.id)
      throw new HeddleError('conflict', 'The database was migrated or restored during the backup.');
    const checks = [before.keyCheck, ...(before.oldKeyChecks ?? []), ...(after.oldKeyChecks ?? [])];
    const oldKeyChecks = [...new Set(checks)].filter((check) => check !== after.keyCheck);
    yield frame('end', { format: { ...after, oldKeyChecks }, documents });
  }

  await pipeline(frames(), createGzip(), open(), { signal });
  return { ...header, format: before.version, collections: layouts.length, documents };
}
