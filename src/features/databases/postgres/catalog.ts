import type { Row, Session } from '../../../adapters/sql/index.ts';
import type { CatalogColumn, CatalogTable } from '../dialect.ts';
import { text } from './quoting.ts';
import { typeOf } from './types.ts';

/** Each row is the table's id, then what `columnOf` takes. */
const columnsWhere = (condition: string): string =>
  `SELECT attrelid, attname,
     CASE typtype WHEN 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END,
     attnotnull OR typnotnull, atthasdef OR attidentity <> '' OR typdefault IS NOT NULL, attgenerated <> '', typtype = 'c'
   FROM pg_attribute JOIN pg_type t ON t.oid = atttypid
   WHERE ${condition} AND attnum > 0 AND NOT attisdropped ORDER BY attnum`;

function columnOf([, name, declared, required, filled, generated, composite]: Row): CatalogColumn {
  return {
    name: name!,
    declared: declared!,
    ...typeOf(declared!),
    nullable: required === 'f',
    hasDefault: filled === 't',
    generated: generated === 't',
    ...(composite === 't' && { composite: true }),
  };
}

export async function tableColumns(session: Session, table: string): Promise<CatalogColumn[]> {
  return (await session.select(columnsWhere(`attrelid = ${text(table)}::regclass`))).map(columnOf);
}

export async function catalog(session: Session, schemas?: string[]): Promise<CatalogTable[]> {
  const from = `FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND NOT relispartition AND nspname !~ '^pg_' AND nspname <> 'information_schema'
    ${schemas ? `AND nspname = ANY (ARRAY[${schemas.map(text).join()}]::name[])` : ''}`;
  const rows = await session.select(
    `SELECT c.oid, nspname, relname, relkind = 'p',
       CASE relkind WHEN 'r' THEN reltuples ELSE (SELECT sum(reltuples) FROM pg_partition_tree(c.oid)
         JOIN pg_class part ON part.oid = relid WHERE isleaf AND reltuples >= 0) END,
       (SELECT json_agg(attname ORDER BY place) FROM pg_constraint, unnest(conkey) WITH ORDINALITY AS k (number, place)
         JOIN pg_attribute ON attnum = number WHERE conrelid = c.oid AND contype = 'p' AND attrelid = c.oid)
     ${from}`,
  );
  const tables = new Map(
    rows.map(([id, schema, name, partitioned, guess, key]): [string, CatalogTable] => [
      id!,
      {
        schema: schema!,
        name: name!,
        // -1 until the table is first analyzed.
        estimate: Number(guess ?? -1) >= 0 ? Math.round(Number(guess)) : null,
        partitioned: partitioned === 't',
        primaryKey: JSON.parse(key ?? '[]') as string[],
        columns: [],
      },
    ]),
  );
  for (const row of await session.select(columnsWhere(`attrelid IN (SELECT c.oid ${from})`))) {
    tables.get(row[0]!)?.columns.push(columnOf(row));
  }
  return [...tables.values()];
}
