import type { Collection, Db } from 'mongodb';
import { HeddleError } from './errors.ts';
import type { SecretBox } from './secret-box.ts';

/** Where a restored database came from. */
export interface Restoration {
  id: string;
  backupDate: Date;
  restoreDate: Date;
  /** Servers were running while the backup was made. */
  live: boolean;
  /** Null while whatever changes the outside has to wait. */
  released: { date: Date; by: string } | null;
}

/** What a database says about itself. */
export interface Format {
  version: number;
  /** The lowest format that a server must know to use it; `version` unless given. */
  needs?: number;
  /** Any text, sealed with the key that secrets are sealed with now. */
  keyCheck: string;
  /** Likewise for each earlier key that may still seal something. */
  oldKeyChecks?: string[];
  restoration?: Restoration;
  /** While a restore is under way, this is the only field. */
  restoring?: true;
}

export const FORMAT = { _id: 'format' } as const;
export const KEY_CHECK = 'heddle';

export function formats(db: Db): Collection<Format & typeof FORMAT> {
  return db.collection('format');
}

/** Why a release that knows the formats up to `known` cannot use the database. */
export function formatObstacle(format: Format, known: number): HeddleError | undefined {
  if (format.restoring) {
    return new HeddleError('unavailable', 'A restore of the database is under way, or was cut off.', {
      hint: 'Wait for it, or run `heddle restore --replace` again.',
    });
  }
  if ((format.needs ?? format.version) <= known) return undefined;
  return new HeddleError(
    'conflict',
    `The database has format ${format.version}, and this release reads up to ${known}.`,
    { hint: 'Run the newer release that wrote it.' },
  );
}

export function keyObstacle(
  { keyCheck, oldKeyChecks = [] }: Pick<Format, 'keyCheck' | 'oldKeyChecks'>,
  secrets: SecretBox,
): HeddleError | undefined {
  if (!secrets.keyOf(keyCheck)) {
    return new HeddleError('conflict', "The database's secrets were encrypted with another key.", {
      hint: 'Set HEDDLE_SECRET_KEY to that key; a generated one is in secret.key in the data folder. To change the key, give the old one in HEDDLE_OLD_SECRET_KEYS.',
    });
  }
  if (oldKeyChecks.every((check) => secrets.keyOf(check))) return undefined;
  return new HeddleError(
    'conflict',
    "Some of the database's secrets are still encrypted with an older key.",
    {
      hint: 'Keep it in HEDDLE_OLD_SECRET_KEYS until `heddle secret-key` says that the change is done.',
    },
  );
}
