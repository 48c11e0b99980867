import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { literal, QueryError } from '../../../adapters/duckdb/index.ts';
import { HeddleError } from '../../../platform/errors.ts';
import { isGzip, type LocalFile } from '../../loads/index.ts';
import type { Relation, Workshop } from '../relation.ts';
import { contentOf } from './bytes.ts';
import { relationOf } from './values.ts';

/** The files as one table, with their columns matched by name. `explain` rethrows a failure to read it in a user's words. */
export async function parquetScan(
  files: LocalFile[],
  { db, context }: Workshop,
): Promise<{ from: string; explain: (error: unknown) => never }> {
  const paths: string[] = [];
  for (const file of files) {
    // DuckDB would take * and [ in the file's own name for a pattern.
    const path = isGzip(file.name) ? db.path('parquet') : await db.link(file.path, 'parquet');
    if (isGzip(file.name)) await pipeline(contentOf(file, context), createWriteStream(path));
    paths.push(path);
  }
  return {
    from: `read_parquet([${paths.map(literal).join(', ')}], union_by_name = true, hive_partitioning = false)`,
    explain(error) {
      if (!(error instanceof QueryError)) throw error;
      const cause = paths.reduce(
        (text, path, index) => text.replaceAll(path, files[index]!.name),
        error.message,
      );
      throw new HeddleError('invalid', `The source cannot be read as Parquet. ${cause}`);
    },
  };
}

/** Reads the files into a table. A row's number stands for its line. */
export async function readParquet(files: LocalFile[], workshop: Workshop): Promise<Relation> {
  const { from, explain } = await parquetScan(files, workshop);
  const origin = { file: 'file_index', line: 'file_row_number + 1' };
  return {
    ...(await relationOf(from, workshop.db, origin).catch(explain)),
    files: files.map(({ name }) => name),
  };
}
