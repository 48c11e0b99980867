import { DELETED_COLUMN, ORIGIN_COLUMN } from '../../contract/pipelines/pipeline.ts';
import { listTables, qualified, visit, type CatalogTable, type Dialect } from '../databases/index.ts';
import { targetType } from '../pipeline-checks/index.ts';
import { keyOf, type Route } from './layout.ts';
import type { Setting } from './setting.ts';

const LIMIT_MS = 300_000;
const ORIGIN_LENGTH = 130;

function targetKey({ origin }: Route, { primaryKey }: CatalogTable): string[] {
  return origin === null ? primaryKey : [...primaryKey, ORIGIN_COLUMN];
}

/** By column. Only the key is constrained, so that the target takes whatever the source comes to allow. */
function definitionsOf(
  route: Route,
  table: CatalogTable,
  flagged: boolean,
  dialect: Dialect,
): Map<string, string> {
  const key = targetKey(route, table);
  const types = table.columns
    .filter(({ name }) => !route.omitted.includes(name))
    .map((column): [string, string] => [
      column.name,
      key.includes(column.name)
        ? `${targetType(column, dialect, key.length)} NOT NULL`
        : `${targetType(column, dialect)} NULL`,
    ]);
  if (route.origin !== null) types.push([ORIGIN_COLUMN, `varchar(${ORIGIN_LENGTH}) NOT NULL`]);
  if (flagged) types.push([DELETED_COLUMN, 'boolean NOT NULL DEFAULT FALSE']);
  return new Map(types.map(([name, type]) => [name, `${dialect.quote(name)} ${type}`]));
}

/** Creates the targets that are missing, and adds the columns that the others lack. */
export async function createTargets(
  { pipeline, target }: Setting,
  routes: Route[],
  catalog: CatalogTable[],
  signal: AbortSignal,
): Promise<void> {
  if (routes.length === 0) return;
  const schemas = [...new Set(routes.map((route) => route.target.schema))];
  const found = await listTables(target, { schemas, signal });
  const present = new Map(found.map((table) => [keyOf(table), table.columns.map(({ name }) => name)]));
  const sources = new Map(catalog.map((table) => [keyOf(table), table]));
  const flagged = pipeline.masked.deletes === 'flagged';
  await visit(target, { signal, access: 'write', limitMs: LIMIT_MS }, async (session, dialect) => {
    // IF NOT EXISTS would ask for the right to create one even where it is there.
    const existing = (await session.select('SELECT schema_name FROM information_schema.schemata')).flat();
    for (const schema of schemas.filter((name) => !existing.includes(name)))
      await session.execute(`CREATE SCHEMA ${dialect.quote(schema)}`);
    for (const route of routes) {
      const source = sources.get(keyOf(route.source))!;
      const definitions = definitionsOf(route, source, flagged, dialect);
      const table = qualified(dialect, route.target);
      const columns = present.get(keyOf(route.target));
      if (columns) {
        const missing = [...definitions].filter(([name]) => !columns.includes(name));
        for (const [, definition] of missing) await session.execute(`ALTER TABLE ${table} ADD ${definition}`);
      } else {
        const key = `PRIMARY KEY (${targetKey(route, source).map(dialect.quote).join()})`;
        await session.execute(
          `CREATE TABLE ${table} (${[...definitions.values(), key].join()})${dialect.tableOptions}`,
        );
      }
      present.set(keyOf(route.target), [...(columns ?? []), ...definitions.keys()]);
    }
  });
}
