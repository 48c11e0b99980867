import { createReadStream, createWriteStream } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { Bytes, DuckDb } from '../../../adapters/duckdb/index.ts';
import type { Column, RowStream } from '../../loads/index.ts';
import { cellsOf, readCopyCsv, type Relation, type Rows, type Workshop } from '../relation.ts';

const LF = 10;

/** The parts one after another. They are fetched side by side: all but the first wait on the disk for their turn. */
async function* joinParts({ parts }: RowStream, { scratchDir, signal }: Workshop['context']): Bytes {
  const [first, ...others] = parts;
  const waiting = others.map((open, index) => {
    const path = join(scratchDir, `part-${index}.csv`);
    const fetched = pipeline(open(), createWriteStream(path), { signal });
    fetched.catch(() => {});
    return { path, fetched };
  });
  if (first) yield* first();
  for (const { path, fetched } of waiting) {
    await fetched;
    yield* createReadStream(path, { highWaterMark: 2 ** 20, signal });
    await rm(path);
  }
}

/** The rows' bytes, with progress reported as they pass. The rows so far are estimated from the line ends in the first MiB. */
export async function* bytesOf(stream: RowStream, context: Workshop['context']): AsyncGenerator<Buffer> {
  let [passed, sampled, lines] = [0, 0, 0];
  for await (const chunk of joinParts(stream, context)) {
    if (chunk.length === 0) continue;
    passed += chunk.length;
    if (sampled < 2 ** 20) {
      sampled += chunk.length;
      for (let at = chunk.indexOf(LF); at >= 0; at = chunk.indexOf(LF, at + 1)) lines++;
    }
    const rows = Math.round((passed * lines) / sampled);
    context.progress({
      phase: 'copying',
      rows,
      fraction: stream.expected ? Math.min(rows / stream.expected, 1) : null,
    });
    yield chunk;
  }
}

/** The bytes of a `RowStream` on their way through DuckDB. Only one statement can read them. */
export async function streamRows(columns: Column[], bytes: Bytes, db: DuckDb): Promise<Rows> {
  const cells = cellsOf({ columns }).map((name): [string, string] => [name, 'VARCHAR']);
  return { from: readCopyCsv(await db.inlet(bytes), cells), columns };
}

/** Reads a database's rows, or the first of them, into a table. A row's number stands for its line. */
export async function readRows(
  stream: RowStream,
  { db, context }: Workshop,
  limit?: number,
): Promise<Relation> {
  const { from, columns } = await streamRows(stream.columns, bytesOf(stream, context), db);
  const table = db.table();
  await db.query(`CREATE TABLE ${table} AS SELECT NULL::INTEGER AS file, row_number() OVER () AS line,
    NULL::VARCHAR AS fault, NULL::VARCHAR AS culprit, NULL::VARCHAR AS text, * FROM (FROM ${from} LIMIT ${limit ?? 'ALL'})`);
  return { from: table, columns, files: [], delimiter: ',' };
}
