import { DELETED_COLUMN, ORIGIN_COLUMN } from '../../contract/pipelines/pipeline.ts';
import {
  listTables,
  visit,
  type CatalogColumn,
  type CatalogTable,
  type Dialect,
} from '../databases/index.ts';
import { keyOf, type Route } from './layout.ts';
import type { Setting } from './setting.ts';

const LIMIT_MS = 300_000;
const ORIGIN_LENGTH = 130;

/** The type that takes what Debezium makes of a column. `keys` is the length of the key, if it is in it. */
function typeFor(column: CatalogColumn, dialect: Dialect, keys?: number): string {
  // It holds any number up to 127, and is sent as one.
  if (column.declared === 'tinyint(1)' && dialect.type === 'postgres') return 'smallint';
  return dialect.declare(column, keys);
}

/** Only the key is constrained, so that the target takes whatever the source comes to allow. */
function createStatement(route: Route, table: CatalogTable, flagged: boolean, dialect: Dialect): string {
  const { quote } = dialect;
  const key = [...table.primaryKey, ...(route.origin === null ? [] : [ORIGIN_COLUMN])];
  const lines = table.columns
    .filter(({ name }) => !route.omitted.includes(name))
    .map((column) =>
      key.includes(column.name)
        ? `${quote(column.name)} ${typeFor(column, dialect, key.length)} NOT NULL`
        : `${quote(column.name)} ${typeFor(column, dialect)} NULL`,
    );
  if (route.origin !== null) lines.push(`${quote(ORIGIN_COLUMN)} varchar(${ORIGIN_LENGTH}) NOT NULL`);
  if (flagged) lines.push(`${quote(DELETED_COLUMN)} boolean NOT NULL DEFAULT FALSE`);
  lines.push(`PRIMARY KEY (${key.map(quote).join()})`);
  return `CREATE TABLE ${quote(route.target.schema)}.${quote(route.target.name)} (${lines.join()})${dialect.tableOptions}`;
}

/** Creates the targets that are missing. The sink would too, but with coarser types, and not for an empty table. */
export async function createTargets(
  { pipeline, target }: Setting,
  routes: Route[],
  catalog: CatalogTable[],
  signal: AbortSignal,
): Promise<void> {
  if (routes.length === 0) return;
  const schemas = [...new Set(routes.map((route) => route.target.schema))];
  const present = new Set((await listTables(target, { schemas, signal })).map(keyOf));
  const sources = new Map(catalog.map((table) => [keyOf(table), table]));
  const flagged = pipeline.masked.deletes === 'flagged';
  await visit(target, { signal, access: 'write', limitMs: LIMIT_MS }, async (session, dialect) => {
    // IF NOT EXISTS would ask for the right to create one even where it is there.
    const existing = (await session.select('SELECT schema_name FROM information_schema.schemata')).flat();
    for (const schema of schemas.filter((name) => !existing.includes(name)))
      await session.execute(`CREATE SCHEMA ${dialect.quote(schema)}`);
    for (const route of routes) {
      if (present.has(keyOf(route.target))) continue;
      await session.execute(createStatement(route, sources.get(keyOf(route.source))!, flagged, dialect));
      present.add(keyOf(route.target));
    }
  });
}
