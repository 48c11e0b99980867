import { dialects, qualified } from '../databases/index.ts';
import { historyAccess, prefixed, sourceAccess, type Config } from './access-config.ts';
import { serviceTopics, slotOf, topicPrefixOf, type Route } from './layout.ts';
import type { Setting } from './setting.ts';

/** Without it, a converter or a transform turns a NULL into the column's default. */
export const KEEP_NULLS = { 'replace.null.with.default': 'false' };

/** Not Avro, whose converter cannot keep NULLs. */
export const CONVERTERS: Config = Object.assign(
  {},
  ...['key', 'value'].map((part) => ({
    [`${part}.converter`]: 'org.apache.kafka.connect.json.JsonConverter',
    ...prefixed(`${part}.converter.`, { 'schemas.enable': 'true', ...KEEP_NULLS }),
  })),
) as Config;

/** A regular expression for exactly this text. It has no comma, as it may be in a list. */
export function literal(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}]/g, '\\$&').replaceAll(',', '\\x2c');
}

function common({ pipeline, source }: Setting, tables: Route[], role: string): Config {
  const nameOf = ({ source: { schema, name } }: Route): string => `${schema}.${name}`;
  const omitted = tables.flatMap((table) => table.omitted.map((column) => `${nameOf(table)}.${column}`));
  return {
    ...sourceAccess(source),
    ...CONVERTERS,
    'topic.prefix': topicPrefixOf(pipeline),
    'table.include.list': tables.map((table) => literal(nameOf(table))).join(),
    ...(omitted.length > 0 && { 'column.exclude.list': omitted.map(literal).join() }),
    'decimal.handling.mode': 'precise',
    'tombstones.on.delete': 'false',
    // Heartbeats move the offset while the tables are idle or empty. A slot would otherwise hold the log back.
    'heartbeat.interval.ms': '10000',
    'topic.heartbeat.name': serviceTopics(pipeline).heartbeat,
    // Two connectors with one topic prefix would clash in JMX.
    'custom.metric.tags': `role=${role}`,
    // Every record repeats its schema.
    ...prefixed('producer.override.', {
      'compression.type': 'lz4',
      'batch.size': '262144',
      'linger.ms': '20',
    }),
    ...(source.type === 'postgres'
      ? {
          'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
          'plugin.name': 'pgoutput',
          'slot.name': slotOf(pipeline),
          'publication.name': slotOf(pipeline),
          'publication.autocreate.mode': 'disabled',
          'interval.handling.mode': 'string',
        }
      : {
          'connector.class': 'io.debezium.connector.mysql.MySqlConnector',
          'database.include.list': literal(source.config.database),
          'database.server.id': String(1_000_000 + Number.parseInt(pipeline.id.slice(-7), 16)),
          'bigint.unsigned.handling.mode': 'precise',
          'enable.time.adjuster': 'false',
          'include.schema.changes': 'false',
          // The log is read again from before the copy, so the copy need not be of one instant.
          'snapshot.locking.mode': 'none',
          'schema.history.internal.store.only.captured.databases.ddl': 'true',
          // Otherwise one statement that it cannot parse, in any database of the server, would stop it for good.
          'schema.history.internal.skip.unparseable.ddl': 'true',
        }),
  };
}

/** Follows the log, and never reads a table. */
export function sourceConfig(setting: Setting, tables: Route[]): Config {
  const { pipeline, source, kafka } = setting;
  return {
    ...common(setting, tables, 'source'),
    'snapshot.mode': 'no_data',
    'skipped.operations': pipeline.masked.deletes === 'flagged' ? 't' : 'none',
    ...(source.type === 'postgres'
      ? {
          // The log lacks a long value that an update left alone. This reads it from the table.
          'post.processors': 'toast',
          ...prefixed('post.processors.toast.', {
            type: 'io.debezium.processors.reselect.ReselectColumnsPostProcessor',
            'reselect.unavailable.values': 'true',
            'reselect.null.values': 'false',
          }),
        }
      : {
          ...historyAccess(kafka),
          'schema.history.internal.kafka.topic': serviceTopics(pipeline).schemaHistory,
        }),
  };
}

/** MySQL prints six digits of a FLOAT, and all of a DOUBLE. */
function exactFloats(tables: Route[]): Config {
  const { mysql } = dialects;
  const selects = tables
    .filter(({ floats }) => floats.length > 0)
    .map(({ source, columns, floats }): [string, string] => {
      const list = columns.map(
        (name) => (floats.includes(name) ? `${mysql.quote(name)} + 0e0 AS ` : '') + mysql.quote(name),
      );
      return [`${source.schema}.${source.name}`, `SELECT ${list.join()} FROM ${qualified(mysql, source)}`];
    });
  const key = 'snapshot.select.statement.overrides';
  if (selects.length === 0) return {};
  return {
    [key]: selects.map(([table]) => table).join(),
    ...prefixed(`${key}.`, Object.fromEntries(selects)),
  };
}

/** Reads tables in full, once, into the topics that the source writes. */
export function copyConfig(setting: Setting, tables: Route[]): Config {
  return {
    ...common(setting, tables, 'copy'),
    'snapshot.mode': 'initial_only',
    ...(setting.source.type === 'mysql' && {
      'schema.history.internal': 'io.debezium.relational.history.MemorySchemaHistory',
      'schema.history.internal.store.only.captured.tables.ddl': 'true',
      ...exactFloats(tables),
    }),
  };
}
