import type { Db } from 'mongodb';
import { HeddleError } from './errors.ts';
import { FORMAT, formatObstacle, formats, KEY_CHECK, keyObstacle, type Format } from './format.ts';
import type { Leases } from './lease.ts';
import { Members } from './members.ts';
import type { SecretBox } from './secret-box.ts';

/** Turns one stored format into the next. */
export interface Migration {
  /** It may be cut off and run again, so it must be repeatable. Older servers go on reading and writing meanwhile. */
  run(db: Db): Promise<void>;
  /**
   * For one that removes or reshapes: the first format whose servers can do without the old shape. That must be an
   * earlier release's, or servers cannot be upgraded one at a time. Left out for one that only adds.
   */
  needs?: number;
}

/** The first entry turns format 1 into format 2. Entries are only ever added. */
export const MIGRATIONS: Migration[] = [];

export const formatAfter = (migrations: Migration[]): number => migrations.length + 1;

const needsAfter = (migrations: Migration[]): number =>
  Math.max(1, ...migrations.map(({ needs = 1 }) => needs));

/**
 * Brings the database to the format of this release. Throws `conflict` for a database that this server must not use,
 * and `unavailable` while it has to wait for another server.
 */
export async function migrate(
  db: Db,
  leases: Leases,
  secrets: SecretBox,
  migrations = MIGRATIONS,
): Promise<Format> {
  const current = formatAfter(migrations);
  const read = async (): Promise<Format> => {
    const keyCheck = secrets.keys[0].seal(KEY_CHECK);
    const $setOnInsert = { version: current, needs: needsAfter(migrations), keyCheck };
    const options = { upsert: true, returnDocument: 'after' } as const;
    return (await formats(db).findOneAndUpdate(FORMAT, { $setOnInsert }, options))!;
  };

  const format = await read();
  const obstacle = formatObstacle(format, current) ?? keyObstacle(format, secrets);
  if (obstacle) throw obstacle;
  if (format.version >= current) return format;

  const busy = (): Error => new HeddleError('unavailable', 'Another server is migrating the database.');
  return leases.hold('migrations', busy, async () => {
    for (let from = (await read()).version; from < current; from++) {
      const needs = needsAfter(migrations.slice(0, from));
      await requireNoneBelow(db, needs);
      await formats(db).updateOne(FORMAT, { $set: { needs } });
      await migrations[from - 1]!.run(db);
      await formats(db).updateOne(FORMAT, { $set: { version: from + 1 } });
    }
    return read();
  });
}

async function requireNoneBelow(db: Db, needs: number): Promise<void> {
  const older = (await new Members(db).live()).filter(({ format }) => format < needs);
  if (older.length === 0) return;
  throw new HeddleError(
    'unavailable',
    `The next migration removes what older servers still use: ${older.map(({ name }) => name).join(', ')}.`,
    { hint: `Stop them, or first upgrade them to a release with format ${needs}.` },
  );
}
