import type { Row, Session } from '../../../adapters/sql/index.ts';
import type { CatalogColumn, CatalogTable } from '../dialect.ts';
import { text } from './quoting.ts';
import { typeOf } from './types.ts';

/** Takes a row of SHOW FULL COLUMNS. */
function columnOf([name, declared, collation, nullable, , fallback, extra]: Row): CatalogColumn {
  return {
    name: name!,
    declared: declared!,
    ...typeOf(declared!, collation),
    nullable: nullable === 'YES',
    hasDefault: fallback !== null || /auto_increment|GENERATED/.test(extra!),
    generated: /(VIRTUAL|STORED) GENERATED/.test(extra!),
  };
}

export async function tableColumns(session: Session, table: string): Promise<CatalogColumn[]> {
  return (await session.select(`SHOW FULL COLUMNS FROM ${table}`)).map(columnOf);
}

export async function catalog(session: Session, schemas?: string[]): Promise<CatalogTable[]> {
  if (schemas?.length === 0) return [];
  const within = `table_schema IN (${schemas?.map(text).join() ?? 'DATABASE()'})`;
  // A table's own row has no column, and comes before those of its key.
  const rows = await session.select(
    `SELECT table_schema, table_name, 0 AS place, NULL, table_rows, create_options LIKE '%partitioned%'
     FROM information_schema.tables WHERE ${within} AND table_type = 'BASE TABLE'
     UNION ALL SELECT table_schema, table_name, seq_in_index, column_name, NULL, NULL
     FROM information_schema.statistics WHERE ${within} AND index_name = 'PRIMARY' ORDER BY place`,
  );
  const tables = new Map<string, CatalogTable>();
  for (const [schema, name, , keyColumn, guess, partitioned] of rows) {
    const id = `${schema}\0${name}`;
    if (keyColumn) tables.get(id)?.primaryKey.push(keyColumn);
    else {
      // MySQL also says 0 of a table that it has not looked at since it was empty.
      const facts = { estimate: Number(guess) || null, partitioned: partitioned === '1' };
      tables.set(id, { schema: schema!, name: name!, ...facts, primaryKey: [], columns: [] });
    }
  }
  const columns = await session.select(
    `SELECT table_schema, table_name, column_name, column_type, collation_name, is_nullable, column_key, column_default, extra
     FROM information_schema.columns WHERE ${within} ORDER BY ordinal_position`,
  );
  for (const [schema, name, ...column] of columns)
    tables.get(`${schema}\0${name}`)?.columns.push(columnOf(column));
  return [...tables.values()];
}
