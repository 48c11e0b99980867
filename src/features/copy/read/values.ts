import { identifier, type DuckDb } from '../../../adapters/duckdb/index.ts';
import type { Column } from '../../loads/index.ts';
import { cell, type Relation } from '../relation.ts';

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

/** The columns of what can stand after FROM, with DuckDB's own types. */
export async function describe(from: string, db: DuckDb): Promise<{ name: string; type: string }[]> {
  return db.query(`SELECT column_name AS name, column_type AS type FROM (DESCRIBE FROM ${from})`);
}

/** Makes a relation of typed rows. `file` and `line` are SQL for where each came from. */
export async function relationOf(
  from: string,
  db: DuckDb,
  { file = 'NULL', line = 'row_number() OVER ()' } = {},
): Promise<Relation> {
  const columns = (await describe(from, db)).map(({ name, type }) => columnOf(name, type));
  const table = db.table();
  await db.query(`CREATE TABLE ${table} AS SELECT ${file}::INTEGER AS file, ${line} AS line,
    NULL::VARCHAR AS fault, NULL::VARCHAR AS culprit, NULL::VARCHAR AS text,
    ${columns.map(({ text }, index) => `${text} AS ${cell(index)}`).join(', ')} FROM ${from}`);
  return { from: table, columns: columns.map(({ text: _, ...column }) => column), files: [], delimiter: ',' };
}
