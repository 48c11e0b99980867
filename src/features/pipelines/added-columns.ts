// The sink can add columns itself, but it rounds an unlimited numeric, cannot add a required column, and takes its type
// names from whichever sink started last on the worker. So it fails instead, and Heddle adds them.
import type { Session } from '../../adapters/sql/index.ts';
import {
  listTables,
  qualified,
  visit,
  type CatalogColumn,
  type CatalogTable,
  type Dialect,
  type TableName,
} from '../databases/index.ts';
import { targetType } from '../pipeline-checks/index.ts';
import { columnsOf, keyOf, type TrackedTable } from './layout.ts';
import type { Setting } from './setting.ts';

const LIMIT_MS = 300_000;
/** The types whose values both databases spell alike. */
const PLAIN_TYPES = /^(BOOLEAN|SMALLINT|INTEGER|U?BIGINT|DECIMAL.*|DOUBLE|DATE|VARCHAR)$/;

/** Whether a sink's error or trace says that its target lacks a column. */
export const lacksColumn = (failure: string): boolean => /Cannot alter table/i.test(failure);

/** What the rows got that were there when a column was added. No change in the log says so. */
type Filling = { value: string | null } | 'unknown';

async function fillingOf(
  session: Session,
  dialect: Dialect,
  table: TableName,
  column: CatalogColumn,
): Promise<Filling> {
  const { text } = dialect;
  const value = await session.value(
    dialect.type === 'postgres'
      ? `SELECT to_json(attmissingval) ->> 0 FROM pg_attribute WHERE atthasmissing
         AND attrelid = ${text(qualified(dialect, table))}::regclass AND attname = ${text(column.name)}`
      : `SELECT column_default FROM information_schema.columns WHERE extra = '' AND table_schema = ${text(table.schema)}
         AND table_name = ${text(table.name)} AND column_name = ${text(column.name)}`,
  );
  if (value === null) return column.nullable && !column.hasDefault ? { value } : 'unknown';
  if (!PLAIN_TYPES.test(column.type) || /^(bit|money|interval|time)|\]$/.test(column.declared))
    return 'unknown';
  return { value: column.type === 'BOOLEAN' ? value.replace('true', '1').replace('false', '0') : value };
}

/** Gives whether the rows that the target has are now right. */
async function addTo(
  { source, target }: Setting,
  table: TrackedTable,
  column: CatalogColumn,
  isPresent: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const filling = await visit(source, { signal }, (session, dialect) =>
    fillingOf(session, dialect, table.source, column),
  );
  const value = filling === 'unknown' ? undefined : filling.value;
  // A default would fill the rows of the other origins too.
  const fills = typeof value === 'string' && table.origin === null && !isPresent;
  if (!isPresent) {
    await visit(target, { signal, access: 'write', limitMs: LIMIT_MS }, (session, dialect) =>
      session.execute(
        `ALTER TABLE ${qualified(dialect, table.target)} ADD ${dialect.quote(column.name)} ${targetType(column, dialect)}
         NULL ${fills ? `DEFAULT (${dialect.text(value)})` : ''}`,
      ),
    );
  }
  return fills || value === null;
}

/**
 * Adds a source table's new columns to its target. If its old rows have values there that a default cannot give, or
 * the column may be an old one under a new name, the table is copied again. `keep` stores each table as it then is.
 */
export async function addColumns(
  setting: Setting,
  tables: TrackedTable[],
  keep: (table: TrackedTable) => Promise<void>,
  signal: AbortSignal,
): Promise<void> {
  const catalog = async (side: 'source' | 'target'): Promise<Map<string, CatalogTable>> => {
    const schemas = [...new Set(tables.map((table) => table[side].schema))];
    return new Map(
      (await listTables(setting[side], { schemas, signal })).map((table) => [keyOf(table), table]),
    );
  };
  const sources = await catalog('source');
  let targets: Map<string, CatalogTable> | undefined;
  for (const table of tables) {
    const found = sources.get(keyOf(table.source));
    if (!found) continue;
    const { columns, floats } = columnsOf(found);
    const added = found.columns.filter(({ name }) => !table.columns.includes(name));
    const hasLost = table.columns.some((name) => !columns.includes(name));
    if (added.length === 0 && !hasLost) continue;

    const unlogged = added.filter(({ generated }) => generated && setting.source.type === 'postgres');
    let isComplete = true;
    for (const column of added.filter((each) => !unlogged.includes(each))) {
      targets ??= await catalog('target');
      const present = targets.get(keyOf(table.target))?.columns ?? [];
      const isPresent = present.some(({ name }) => name === column.name);
      isComplete = (await addTo(setting, table, column, isPresent, signal)) && isComplete && !hasLost;
      present.push(column);
    }
    const omitted = [...table.omitted, ...unlogged.map(({ name }) => name)];
    await keep({
      ...table,
      columns,
      floats,
      omitted,
      copy: isComplete || table.copy === 'skipped' ? table.copy : 'waiting',
    });
  }
}
