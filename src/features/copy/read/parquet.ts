import { createWriteStream } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { identifier, literal, QueryError } from '../../../adapters/duckdb/index.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Column, LocalFile } from '../../loads/index.ts';
import { cell, type Relation, type Workshop } from '../relation.ts';
import { contentOf, isGzip } from './bytes.ts';

const SAME =
  /^(BOOLEAN|SMALLINT|INTEGER|U?BIGINT|FLOAT|DOUBLE|DECIMAL\(\d+,\d+\)|DATE|TIME|TIMESTAMP|UUID|JSON|BLOB)$/;
const NESTED = /^(STRUCT|MAP|UNION|VARIANT)|\]$/;
const WIDER: Record<string, string> = {
  TINYINT: 'SMALLINT',
  UTINYINT: 'SMALLINT',
  USMALLINT: 'INTEGER',
  UINTEGER: 'BIGINT',
  TIMESTAMP_S: 'TIMESTAMP',
  TIMESTAMP_MS: 'TIMESTAMP',
  TIMESTAMP_NS: 'TIMESTAMP',
  'TIMESTAMP WITH TIME ZONE': 'TIMESTAMPTZ',
};

function columnOf(name: string, own: string): Column & { text: string } {
  const type = NESTED.test(own) ? 'JSON' : SAME.test(own) ? own : (WIDER[own] ?? 'VARCHAR');
  const value = NESTED.test(own) ? `to_json(${identifier(name)})` : identifier(name);
  return {
    name,
    type,
    nullable: true,
    text: type === 'BLOB' ? `'\\x' || lower(hex(${value}))` : `${value}::VARCHAR`,
  };
}

/** Reads the files into a table. Their columns are matched by name, and a row's number stands for its line. */
export async function readParquet(files: LocalFile[], { db, context }: Workshop): Promise<Relation> {
  const paths: string[] = [];
  for (const file of files) {
    // DuckDB would take * and [ in the file's own name for a pattern.
    const path = db.path('parquet');
    if (isGzip(file.name)) await pipeline(contentOf(file, context), createWriteStream(path));
    else await symlink(resolve(file.path), path);
    paths.push(path);
  }
  const scan = `read_parquet([${paths.map(literal).join(', ')}], union_by_name = true, hive_partitioning = false)`;
  const table = db.table();
  try {
    const described = await db.query<{ column_name: string; column_type: string }>(`DESCRIBE FROM ${scan}`);
    const columns = described.map((column) => columnOf(column.column_name, column.column_type));
    await db.query(`CREATE TABLE ${table} AS SELECT file_index::INTEGER AS file, file_row_number + 1 AS line,
      NULL::VARCHAR AS fault, NULL::VARCHAR AS culprit, NULL::VARCHAR AS text,
      ${columns.map(({ text }, index) => `${text} AS ${cell(index)}`).join(', ')} FROM ${scan}`);
    const names = files.map(({ name }) => name);
    return {
      from: table,
      columns: columns.map(({ text: _, ...column }) => column),
      files: names,
      delimiter: ',',
    };
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    const cause = paths.reduce(
      (text, path, index) => text.replaceAll(path, files[index]!.name),
      error.message,
    );
    throw new HeddleError('invalid', `The source cannot be read as Parquet. ${cause}`);
  }
}
