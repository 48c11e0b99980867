import { visit, type DatabaseSystem, type TableName } from '../databases/index.ts';

/** Writers queue behind a lock that is waited for, so the wait is short, and the next pass tries again. */
const LOCK_TIMEOUT = '2s';
/** A new slot waits for the transactions that are open. */
const LIMIT_MS = 120_000;

/** Makes a PostgreSQL publication hold exactly these tables. */
export function publish(
  source: DatabaseSystem,
  name: string,
  tables: TableName[],
  signal: AbortSignal,
): Promise<void> {
  return visit(source, { signal, access: 'write', limitMs: LIMIT_MS }, async (session, { quote, text }) => {
    const id = await session.value(`SELECT oid FROM pg_publication WHERE pubname = ${text(name)}`);
    if (id === null)
      await session.execute(`CREATE PUBLICATION ${quote(name)} WITH (publish_via_partition_root = true)`);
    const rows = await session.select(
      `SELECT nspname, relname FROM pg_publication_rel JOIN pg_class c ON c.oid = prrelid
       JOIN pg_namespace n ON n.oid = relnamespace WHERE prpubid = ${id ?? 0}`,
    );
    const published = new Set(rows.map(([schema, table]) => `${quote(schema!)}.${quote(table!)}`));
    const wanted = new Set(tables.map((table) => `${quote(table.schema)}.${quote(table.name)}`));
    const alter = `ALTER PUBLICATION ${quote(name)}`;
    await session.execute(`SET lock_timeout = '${LOCK_TIMEOUT}'`);
    for (const table of published)
      if (!wanted.has(table)) await session.execute(`${alter} DROP TABLE ONLY ${table}`);
    for (const table of wanted) {
      // Without the lock, a write from before this that commits after the copy began would be in neither.
      if (!published.has(table))
        await session.execute(
          `BEGIN; LOCK TABLE ${table} IN SHARE MODE; ${alter} ADD TABLE ONLY ${table}; COMMIT`,
        );
    }
  });
}

/** Call it after `publish`: a slot cannot be read with a publication that is younger than itself. */
export function createSlot(source: DatabaseSystem, name: string, signal: AbortSignal): Promise<void> {
  return visit(source, { signal, access: 'write', limitMs: LIMIT_MS }, async (session, { text }) => {
    await session.select(
      `SELECT pg_create_logical_replication_slot(${text(name)}, 'pgoutput')
       WHERE NOT EXISTS (SELECT FROM pg_replication_slots WHERE slot_name = ${text(name)})`,
    );
  });
}
