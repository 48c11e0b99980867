import type { Session } from '../../adapters/sql/index.ts';
import { dialects, type TableName } from '../databases/index.ts';

const { text } = dialects.postgres;

export interface PostgresTable extends TableName {
  owner: string;
  /** Whether the user has the owner's rights. */
  owned: boolean;
  /** Which of SELECT, INSERT, UPDATE and DELETE the user has. */
  rights: string[];
  /** Whether policies hide rows from the user. */
  rowSecurity: boolean;
  /** The table itself, or each of its partitions. */
  parts: (TableName & {
    logged: boolean;
    /** What the log says of the row that a change replaces. `key` is the primary key. */
    identity: 'key' | 'full' | 'nothing' | 'index' | 'deferrable';
  })[];
}

export interface PostgresFacts {
  /** Such as 150018. */
  version: number;
  user: string;
  database: string;
  standby: boolean;
  readOnly: boolean;
  walLevel: string;
  slots: { max: number; used: number; hasOwn: boolean };
  senders: { max: number; used: number };
  mayReplicate: boolean;
  /** Schemas and publications. */
  mayCreate: boolean;
  schemas: { name: string; mayUse: boolean; mayCreate: boolean }[];
  tables: PostgresTable[];
}

const PARTS = `SELECT json_agg(json_build_object('schema', pn.nspname, 'name', p.relname, 'logged', p.relpersistence = 'p',
    'identity', CASE p.relreplident WHEN 'f' THEN 'full' WHEN 'n' THEN 'nothing'
      WHEN 'i' THEN CASE WHEN i.indisreplident THEN 'key' ELSE 'index' END
      ELSE CASE WHEN NOT i.indimmediate THEN 'deferrable' ELSE 'key' END END))
  FROM pg_class p JOIN pg_namespace pn ON pn.oid = p.relnamespace LEFT JOIN pg_index i ON i.indrelid = p.oid AND i.indisprimary
  WHERE p.relkind = 'r' AND p.oid = ANY (ARRAY(SELECT relid::oid FROM pg_partition_tree(c.oid)) || c.oid)`;

/** What the server and the user's rights allow in these schemas, from one query. */
export async function readPostgres(
  session: Session,
  schemas: string[],
  slot: string | null,
): Promise<PostgresFacts> {
  const within = `n.nspname = ANY (ARRAY[${schemas.map(text).join()}]::name[])`;
  const facts = await session.value(`SELECT json_build_object(
    'version', current_setting('server_version_num')::int, 'user', current_user, 'database', current_database(),
    'standby', pg_is_in_recovery(), 'readOnly', current_setting('transaction_read_only')::boolean,
    'walLevel', current_setting('wal_level'),
    'slots', (SELECT json_build_object('max', current_setting('max_replication_slots')::int, 'used', count(*),
      'hasOwn', coalesce(bool_or(slot_name = ${text(slot ?? '')}), false)) FROM pg_replication_slots),
    'senders', (SELECT json_build_object('max', current_setting('max_wal_senders')::int, 'used', count(*)) FROM pg_stat_replication),
    'mayReplicate', EXISTS (SELECT FROM pg_roles WHERE rolname = current_user AND (rolsuper OR rolreplication)
      OR rolname = 'rds_replication' AND pg_has_role(oid, 'USAGE')),
    'mayCreate', has_database_privilege(current_database(), 'CREATE'),
    'schemas', ARRAY(SELECT json_build_object('name', nspname, 'mayUse', has_schema_privilege(oid, 'USAGE'),
      'mayCreate', has_schema_privilege(oid, 'CREATE')) FROM pg_namespace n WHERE ${within}),
    'tables', ARRAY(SELECT json_build_object('schema', n.nspname, 'name', c.relname, 'owner', pg_get_userbyid(c.relowner),
      'owned', pg_has_role(c.relowner, 'USAGE'), 'rowSecurity', row_security_active(c.oid),
      'rights', ARRAY(SELECT r FROM unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) r WHERE has_table_privilege(c.oid, r)),
      'parts', coalesce((${PARTS}), '[]'))
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
      WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND ${within}))`);
  return JSON.parse(facts!) as PostgresFacts;
}
