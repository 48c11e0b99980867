import { createHash, randomUUID } from 'node:crypto';
import type { Db } from 'mongodb';
import { HeddleError } from './errors.ts';
import { FORMAT, formatObstacle, formats, KEY_CHECK, keyObstacle } from './format.ts';
import type { Format, Restoration } from './format.ts';
import type { Leases } from './lease.ts';
import type { Logger } from './log.ts';
import { Members, type Member } from './members.ts';
import { formatAfter, migrate, MIGRATIONS } from './migrations.ts';
import type { SecretBox } from './secret-box.ts';

interface Parts {
  db: Db;
  leases: Leases;
  secrets: SecretBox;
  log: Logger;
}

/** Who is to run something. When a member comes or goes, only its own share moves. */
function chosenFor(subject: string, ids: string[]): string | undefined {
  const weight = (id: string): string => createHash('sha256').update(`${id}/${subject}`).digest('hex');
  return ids.toSorted((a, b) => weight(a).localeCompare(weight(b)))[0];
}

/** This process as one of those that use the database: whether it may, with which key, and whether it has to wait. */
export class Membership {
  readonly #id = randomUUID();
  readonly #parts: Parts;
  readonly #name: string;
  readonly #members: Members;
  #restoration: Restoration | undefined;
  #obstacle: HeddleError | undefined;
  #loops: string[] = [];
  #live: Member[] = [];
  #present = false;
  #refreshed: Promise<unknown> = Promise.resolve();

  constructor(parts: Parts, name: string) {
    this.#parts = parts;
    this.#name = name;
    this.#members = new Members(parts.db);
  }

  /** The restore that no admin has released yet. */
  get hold(): Restoration | undefined {
    return this.#restoration?.released === null ? this.#restoration : undefined;
  }

  /** Why this process can no longer use the database. */
  get obstacle(): HeddleError | undefined {
    return this.#obstacle;
  }

  /** Migrates the database. Throws like `migrate`. */
  async join(): Promise<void> {
    const { db, leases, secrets } = this.#parts;
    this.#restoration = (await migrate(db, leases, secrets)).restoration;
    await this.#members.prepare();
    this.#present = true;
    await this.refresh();
  }

  /** Reads what the database says now, and tells the others of this process. Call it every few seconds. */
  refresh(loops?: string[]): Promise<void> {
    this.#loops = loops ?? this.#loops;
    // In turn, so that an older reading never replaces a newer one.
    const refreshed = this.#refreshed.then(() => this.#refresh());
    this.#refreshed = refreshed.catch(() => {});
    return refreshed;
  }

  /** Whether it falls to this process to run a key of a loop, among the members that can. */
  isChosen(loop: string, key: string): boolean {
    const able = this.#live.filter(({ loops }) => loops.includes(loop)).map(({ _id }) => _id);
    return chosenFor(`${loop}/${key}`, [this.#id, ...able]) === this.#id;
  }

  /** False if that restore is not on hold. */
  async release(id: string, released: NonNullable<Restoration['released']>): Promise<boolean> {
    const { matchedCount } = await formats(this.#parts.db).updateOne(
      { ...FORMAT, 'restoration.id': id, 'restoration.released': null },
      { $set: { 'restoration.released': released } },
    );
    await this.refresh();
    return matchedCount === 1;
  }

  async leave(): Promise<void> {
    if (!this.#present) return;
    this.#present = false;
    await this.#refreshed;
    await this.#members.remove(this.#id).catch(() => {});
  }

  async #refresh(): Promise<void> {
    if (!this.#present) return;
    const { db, secrets, log } = this.#parts;
    const format = await formats(db).findOne(FORMAT);
    const obstacle = this.#obstacleIn(format);
    if (obstacle && obstacle.message !== this.#obstacle?.message)
      log.warn({ err: obstacle }, 'the database can no longer be used');
    this.#obstacle = obstacle && new HeddleError('unavailable', obstacle.message, { hint: obstacle.hint });
    if (format?.keyCheck) await this.#followKey(format.keyCheck);
    if (obstacle) return;

    this.#restoration = format!.restoration;
    await this.#members.announce({
      _id: this.#id,
      name: this.#name,
      format: formatAfter(MIGRATIONS),
      wantedKey: secrets.keys[0].id,
      sealingKey: secrets.sealing.id,
      loops: this.#loops,
    });
    this.#live = await this.#members.live();
  }

  #obstacleIn(format: Format | null): HeddleError | undefined {
    // What this process remembers would be of other data.
    if (!format || format.restoring || format.restoration?.id !== this.#restoration?.id) {
      return new HeddleError('conflict', 'The database was dropped or restored since this process started.', {
        hint: 'Start it again.',
      });
    }
    return (
      formatObstacle(format, formatAfter(MIGRATIONS)) ??
      keyObstacle({ keyCheck: format.keyCheck }, this.#parts.secrets)
    );
  }

  /** A process that was frozen during a change of key may have sealed with the old one since, and says so. */
  async #followKey(keyCheck: string): Promise<void> {
    const { db, secrets } = this.#parts;
    const key = secrets.keyOf(keyCheck);
    const used = secrets.sealWith(key ?? secrets.sealing);
    if (used && used !== key)
      await formats(db).updateOne(FORMAT, { $push: { oldKeyChecks: used.seal(KEY_CHECK) } });
  }
}
