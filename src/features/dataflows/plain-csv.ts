import { literal, matches, QueryError, type DuckDb } from '../../adapters/duckdb/index.ts';
import { cell, goodRows, isDated, plainPattern, selectTyped, type Relation } from '../copy/index.ts';
import { isGzip, type LocalFile } from '../loads/index.ts';
import { firstBytes } from './file-start.ts';

const HEADER_BYTES = 64 * 1024;

async function headerOf(file: LocalFile): Promise<string | undefined> {
  return (await firstBytes(file, HEADER_BYTES)).toString('latin1').match(/^.*?\r?\n/s)?.[0];
}

/** It fails at a line that is malformed or blank, and at a value that is not its column's type in its plainest spelling. */
function strictSelect(paths: string[], { columns, delimiter }: Relation): string {
  const cells = columns.map((_, index) => cell(index));
  const scan = `read_csv([${paths.map(literal).join(', ')}], columns = {${cells.map((name) => `${name}: 'VARCHAR'`).join(', ')}},
    auto_detect = false, header = true, delim = ${literal(delimiter)}, quote = '"', escape = '"', allow_quoted_nulls = false,
    compression = 'none', hive_partitioning = false)`;
  const plain = columns.flatMap((column, index) => {
    const pattern = plainPattern(column);
    // A timestamp holds microseconds, and would round the rest.
    const exact = isDated(column)
      ? ` AND strlen(split_part(split_part(${cell(index)}, '.', 2), '+', 1)) <= 6`
      : '';
    return pattern ? `(${matches(cell(index), pattern)}${exact}) IS NOT FALSE` : [];
  });
  // Most rows are settled by the first byte of their first cell.
  const filled = `CASE WHEN ${cells[0]} >= '!' THEN true ELSE trim(concat(${cells.join(', ')}), ' \t') <> '' END`;
  const guard = `CASE WHEN ${[...plain, filled].join(' AND ')} THEN true ELSE error('A line is not plain.') END`;
  return selectTyped({ from: `${scan} WHERE ${guard}`, columns });
}

/**
 * A SELECT with which the plan itself reads long CSV files, in the types of their start. It is given only if it reads
 * that start exactly as the careful reader has, and it fails wherever the rest would need that reader.
 */
export async function plainSelect(
  files: LocalFile[],
  start: { file: LocalFile; relation: Relation },
  db: DuckDb,
): Promise<string | undefined> {
  const { columns, from } = start.relation;
  if (columns.length < 2 || columns.some(({ numeric }) => numeric) || files.some(({ name }) => isGzip(name)))
    return undefined;
  const header = await headerOf(start.file);
  for (const file of files) if (header === undefined || (await headerOf(file)) !== header) return undefined;

  const [own, careful] = [
    strictSelect([await db.link(start.file.path, 'csv')], start.relation),
    selectTyped(goodRows(start.relation)),
  ];
  const differing = await db
    .count(
      `SELECT count(*) + (SELECT count(fault) FROM ${from}) FROM ((${own} EXCEPT ALL ${careful}) UNION ALL (${careful} EXCEPT ALL ${own}))`,
    )
    .catch((error: unknown) => (error instanceof QueryError ? 1 : Promise.reject(error)));
  if (differing > 0) return undefined;
  const paths = [];
  for (const { path } of files) paths.push(await db.link(path, 'csv'));
  return strictSelect(paths, start.relation);
}
