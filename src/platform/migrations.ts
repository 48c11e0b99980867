import type { Db } from 'mongodb';
import { HeddleError } from './errors.ts';
import type { Leases } from './lease.ts';
import type { SecretBox } from './secret-box.ts';

/** Turns one stored format into the next. It may be cut off and run again, so it must be repeatable. */
export type Migration = (db: Db) => Promise<void>;

/** The first entry turns format 1 into format 2. Entries are only ever added. */
const MIGRATIONS: Migration[] = [];

interface FormatDocument {
  _id: 'format';
  version: number;
  /** Any text, sealed with the key that the database's secrets are sealed with. */
  keyCheck: string;
}

/**
 * Brings the database to the format of this release. Throws `conflict` for a database that this server must not use,
 * and `unavailable` while another server is migrating it.
 */
export async function migrate(
  db: Db,
  leases: Leases,
  secrets: SecretBox,
  migrations = MIGRATIONS,
): Promise<void> {
  const formats = db.collection<FormatDocument>('format');
  const current = migrations.length + 1;
  const read = async (): Promise<FormatDocument> => {
    const $setOnInsert = { version: current, keyCheck: secrets.seal('heddle') };
    return (await formats.findOneAndUpdate(
      { _id: 'format' },
      { $setOnInsert },
      { upsert: true, returnDocument: 'after' },
    ))!;
  };

  const { version, keyCheck } = await read();
  if (version > current) {
    throw new HeddleError(
      'conflict',
      `The database has format ${version}, and this release reads up to ${current}.`,
      {
        hint: 'Run the newer release that wrote it.',
      },
    );
  }
  try {
    secrets.open(keyCheck);
  } catch {
    throw new HeddleError('conflict', "The database's secrets were encrypted with another key.", {
      hint: 'Set HEDDLE_SECRET_KEY to the key that it was first used with. A generated one is in secret.key in the data folder.',
    });
  }
  if (version === current) return;

  const busy = (): Error => new HeddleError('unavailable', 'Another server is migrating the database.');
  await leases.hold('migrations', busy, async () => {
    for (let from = (await read()).version; from < current; from++) {
      await migrations[from - 1]!(db);
      await formats.updateOne({ _id: 'format' }, { $set: { version: from + 1 } });
    }
  });
}
