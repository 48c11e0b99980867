import type { Db, Document } from 'mongodb';
import { FORMAT, formats, KEY_CHECK } from './format.ts';
import type { Logger } from './log.ts';
import type { Loop } from './loop.ts';
import { Members } from './members.ts';
import type { SecretBox, SecretKey } from './secret-box.ts';

/** Each text in a document, with its path in MongoDB's notation. */
export function* textsIn(value: unknown, path: string[] = []): Generator<[path: string, text: string]> {
  if (typeof value === 'string') yield [path.join('.'), value];
  else if (Array.isArray(value) || (value && Object.getPrototypeOf(value) === Object.prototype))
    for (const [key, child] of Object.entries(value)) yield* textsIn(child, [...path, key]);
}

/**
 * Seals with `to` whatever one of the other keys opens, in every collection, and says how many such values it met. No
 * store has to list its fields: the cipher is authenticated, so only a sealed text opens.
 */
async function reseal(
  db: Db,
  keys: readonly SecretKey[],
  to: SecretKey,
  signal: AbortSignal,
): Promise<number> {
  const others = keys.filter((key) => key !== to);
  let met = 0;
  for (const { name } of await db.listCollections({ type: 'collection' }, { nameOnly: true }).toArray()) {
    if (name === formats(db).collectionName || /^system\.|\.chunks$/.test(name)) continue;
    for await (const document of db.collection<Document>(name).find({}, { signal })) {
      for (const [path, sealed] of textsIn(document)) {
        const text = others.map((key) => key.open(sealed)).find((opened) => opened !== undefined);
        if (text === undefined) continue;
        met++;
        const unchanged = { _id: document._id, [path]: sealed };
        await db.collection(name).updateOne(unchanged, { $set: { [path]: to.seal(text) } });
      }
    }
  }
  return met;
}

/**
 * Moves the database to HEDDLE_SECRET_KEY once every running process has that key, so that none ever meets a value
 * that it cannot open. Each step is stored, and may be cut off and repeated.
 */
export function rekeyLoop({ db, secrets, log }: { db: Db; secrets: SecretBox; log: Logger }): Loop {
  const [wanted] = secrets.keys;
  return {
    name: 'rekey',
    everySeconds: 2,
    passive: true,
    keys: async () => (secrets.keys.length > 1 ? [wanted.id] : []),
    begin() {
      let searched: string[] = [];
      return async (signal) => {
        const { keyCheck, oldKeyChecks = [] } = (await formats(db).findOne(FORMAT))!;
        const members = await new Members(db).live();
        if (secrets.keyOf(keyCheck) !== wanted) {
          if (members.some(({ wantedKey }) => wantedKey !== wanted.id)) return;
          const change = { $set: { keyCheck: wanted.seal(KEY_CHECK) }, $push: { oldKeyChecks: keyCheck } };
          await formats(db).updateOne({ ...FORMAT, keyCheck }, change);
          log.info({ key: wanted.id }, 'secrets are sealed with the new key from now on');
          return;
        }

        const checks = oldKeyChecks.filter((check) => secrets.keyOf(check));
        if (checks.length === 0 || members.some(({ sealingKey }) => sealingKey !== wanted.id)) return;
        const met = await reseal(db, secrets.keys, wanted, signal);
        // A write that was on its way may land behind a search, so only a later one that meets nothing counts.
        if (met === 0 && searched.length > 0) {
          await formats(db).updateOne(
            { ...FORMAT, keyCheck },
            { $pull: { oldKeyChecks: { $in: searched } } },
          );
          log.info({ key: wanted.id }, 'no secret is sealed with an old key any more');
        }
        searched = checks;
      };
    },
  };
}

export interface KeyState {
  /** The id of the key that the database is on, if this process has it. */
  key: string | undefined;
  oldKeysInUse: boolean;
}

export async function keyState(db: Db, secrets: SecretBox): Promise<KeyState> {
  const { keyCheck, oldKeyChecks = [] } = (await formats(db).findOne(FORMAT))!;
  return { key: secrets.keyOf(keyCheck)?.id, oldKeysInUse: oldKeyChecks.length > 0 };
}
