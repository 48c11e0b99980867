import { createReadStream, createWriteStream, existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import type { Writable } from 'node:stream';
import { NumberStore } from '../features/progress/index.ts';
import { backUp, type BackupSummary } from '../platform/backup/backup.ts';
import { inspect, restore } from '../platform/backup/restore.ts';
import { mongoUrlOf, type Environment } from '../platform/config.ts';
import { HeddleError, messageOf } from '../platform/errors.ts';
import { isMongoDown, openDatabase, type Db } from '../platform/mongo.ts';

export type { BackupSummary };

async function withDatabase<T>(environment: Environment, work: (db: Db) => Promise<T>): Promise<T> {
  const db = openDatabase(mongoUrlOf(environment));
  try {
    return await work(db);
  } catch (error) {
    if (error instanceof HeddleError) throw error;
    const context = isMongoDown(error) ? 'MongoDB cannot be reached: ' : '';
    throw new HeddleError('unavailable', context + messageOf(error));
  } finally {
    await db.client.close();
  }
}

/** A file gets its name only once it is whole and on disk. */
export function writeBackup(
  environment: Environment,
  target: string | Writable,
  signal?: AbortSignal,
): Promise<BackupSummary> {
  return withDatabase(environment, async (db) => {
    if (typeof target !== 'string') return backUp(db, () => target, signal);
    if (existsSync(target)) throw new HeddleError('invalid', `The file ${target} exists already.`);
    const partial = `${target}.${process.pid}.partial`;
    return backUp(db, () => createWriteStream(partial, { mode: 0o600, flush: true }), signal)
      .then((written) => rename(partial, target).then(() => written))
      .finally(() => rm(partial, { force: true }));
  });
}

export async function checkBackup(file: string): Promise<BackupSummary> {
  return (await inspect(() => createReadStream(file))).summary;
}

export function restoreBackup(
  environment: Environment,
  file: string,
  { replace = false } = {},
): ReturnType<typeof restore> {
  return withDatabase(environment, (db) =>
    restore(db, () => createReadStream(file), {
      replace,
      adjust: ({ date }, now) => new NumberStore(db).skipExecutions(date, now),
    }),
  );
}
