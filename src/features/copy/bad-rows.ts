import type { DuckDb } from '../../adapters/duckdb/index.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import type { Relation } from './relation.ts';

const PAGE = 1000;
const MAX_TEXT = 20_000;

interface Stored {
  file: number | null;
  line: string;
  culprit: string | null;
  fault: string;
  text: string;
}

/** The relation's bad rows, in order. It fetches only as many as are asked for. */
export async function* badRowsOf(
  { from, files }: Pick<Relation, 'from' | 'files'>,
  db: DuckDb,
): AsyncGenerator<BadRow> {
  const count = await db.count(`CREATE OR REPLACE TABLE bad AS
    SELECT file, line, culprit, fault, left(text, ${MAX_TEXT}) AS text FROM ${from} WHERE fault IS NOT NULL`);
  for (let start = 0; start < count; start += PAGE)
    for (const row of await db.query<Stored>(
      `FROM bad WHERE rowid >= ${start} AND rowid < ${start + PAGE}`,
    )) {
      const file = row.file === null ? null : (files[row.file] ?? null);
      yield { file, line: Number(row.line), column: row.culprit, reason: row.fault, text: row.text };
    }
}
