import { literal, QueryError, type DuckDb } from '../../adapters/duckdb/index.ts';
import type { Check } from '../../contract/batch/checks.ts';
import type { Run } from '../../contract/history.ts';
import { placeOf } from './names.ts';
import { cell, selectTyped, typed, type Rows } from './relation.ts';
import { counted } from './words.ts';

export type Verdict = Run['validation'][string];

function valuesOf(names: string[], { columns }: Rows): string[] {
  const places = names.map((name) => placeOf(name, columns, 'A check'));
  return places.map((place) => typed(cell(place), columns[place]!));
}

async function assertion(sql: string, rows: Rows, db: DuckDb): Promise<Verdict> {
  await db.seal();
  try {
    // query() takes one SELECT and nothing else.
    const found = await db.query<
      Record<string, unknown>
    >(`CREATE OR REPLACE VIEW "rows" AS ${selectTyped(rows)};
      FROM query(${literal(sql)}) LIMIT 2`);
    const values = found.flatMap((row) => Object.values(row));
    if (values.length === 1)
      return { passed: values[0] === true, detail: `It gives ${JSON.stringify(values[0]).slice(0, 200)}.` };
    return {
      passed: false,
      detail: `It must give one value, but gives ${values.length > 1 ? 'several' : 'none'}.`,
    };
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    return { passed: false, detail: error.message.slice(0, 1000) };
  }
}

/** Judges the good rows. */
export async function judge(
  check: Exclude<Check, { type: 'min-rows' }>,
  rows: Rows,
  db: DuckDb,
): Promise<Verdict> {
  if (check.type === 'sql') return assertion(check.sql, rows, db);
  const values = valuesOf(check.columns, rows);
  if (check.type === 'not-null') {
    const count = await db.count(
      `SELECT count(*) FROM ${rows.from} WHERE ${values.map((value) => `${value} IS NULL`).join(' OR ')}`,
    );
    return { passed: count === 0, detail: `${counted(count, 'row')} with NULL.` };
  }
  const count = await db.count(
    `SELECT coalesce(sum(n - 1), 0) FROM (SELECT count(*) AS n FROM ${rows.from} GROUP BY ${values.join(', ')})`,
  );
  return { passed: count === 0, detail: `${counted(count, 'row')} repeating an earlier one.` };
}

export function enoughRows(least: number, rows: number): Verdict {
  return {
    passed: rows >= least,
    detail: `${counted(rows, 'good row')}, and ${least.toLocaleString('en-US')} needed.`,
  };
}

export function nameOf(check: Check): string {
  return check.name ?? ('columns' in check ? `${check.type}(${check.columns.join(', ')})` : check.type);
}
