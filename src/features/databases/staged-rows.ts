import type { Session } from '../../adapters/sql/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Delivery, Dialect } from './dialect.ts';

const STAGE = 'heddle_stage';
const LATEST = 'heddle_latest';
const COUNTER = 'heddle_row';

/** Leaves the last row of each key. */
async function keepLatest(session: Session, key: string[], rows: number): Promise<void> {
  for (const column of key) {
    const row = await session.value(`SELECT MIN(${COUNTER}) FROM ${STAGE} WHERE ${column} IS NULL`);
    if (row === null) continue;
    throw new HeddleError('invalid', `Row ${row} cannot be merged: its key column ${column} is NULL.`);
  }
  const keys = await session.execute(
    `CREATE TEMPORARY TABLE ${LATEST} AS SELECT MAX(${COUNTER}) AS n FROM ${STAGE} GROUP BY ${key.join()}`,
  );
  if (keys === rows) return;
  await session.execute(
    `DELETE FROM ${STAGE} WHERE NOT EXISTS (SELECT 1 FROM ${LATEST} WHERE n = ${STAGE}.${COUNTER})`,
  );
}

/**
 * Writes by way of a temporary table, to merge by `key` and to leave out generated columns. Gives the rows taken.
 * An UPDATE and an INSERT need no unique index, and unlike MySQL's upsert they never match a row by another one.
 */
export async function writeStaged(
  session: Session,
  dialect: Dialect,
  table: string,
  delivery: Delivery,
  key?: string[],
): Promise<number> {
  const all = delivery.columns.map(({ name }) => dialect.quote(name));
  const written = all.filter((_, at) => !delivery.columns[at]!.generated);
  await dialect.createStage(session, STAGE, `SELECT ${all.join()} FROM ${table} LIMIT 0`, COUNTER);
  const rows = await dialect.write(session, STAGE, delivery);
  let onlyNew = '';
  if (key) {
    await dialect.analyze?.(session, STAGE);
    await keepLatest(session, key, rows);
    const match = key.map((column) => `t.${column} = s.${column}`).join(' AND ');
    const others = written.filter((column) => !key.includes(column));
    if (others.length > 0) await session.execute(dialect.updateFrom(table, STAGE, others, match));
    onlyNew = `LEFT JOIN ${table} AS t ON ${match} WHERE t.${key[0]} IS NULL`;
  }
  await session.execute(
    `INSERT INTO ${table} (${written.join()}) ${dialect.overriding}
     SELECT ${written.map((column) => `s.${column}`).join()} FROM ${STAGE} AS s ${onlyNew} ORDER BY s.${COUNTER}`,
  );
  return rows;
}
