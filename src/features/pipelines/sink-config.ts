import { DELETED_COLUMN, ORIGIN_COLUMN } from '../../contract/pipelines/pipeline.ts';
import { prefixed, sinkAccess, type Config } from './access-config.ts';
import { inTopic, type SyncedTable } from './layout.ts';
import type { Setting } from './setting.ts';
import { CONVERTERS, KEEP_NULLS, literal } from './source-config.ts';

const KAFKA = 'org.apache.kafka.connect.transforms';

/** By name, in the order that they run in. */
type Steps = Record<string, Config>;

/** Keeps a deleted row's last values, with the flag set. */
const FLAG_DELETES: Steps = {
  row: {
    type: 'io.debezium.transforms.ExtractNewRecordState',
    'delete.tombstone.handling.mode': 'rewrite',
    ...KEEP_NULLS,
  },
  flag: { type: `${KAFKA}.ReplaceField$Value`, renames: `__deleted:${DELETED_COLUMN}`, ...KEEP_NULLS },
  boolean: { type: `${KAFKA}.Cast$Value`, spec: `${DELETED_COLUMN}:boolean`, ...KEEP_NULLS },
};

function declared(key: 'transforms' | 'predicates', steps: Steps): Config {
  const entries = Object.entries(steps);
  if (entries.length === 0) return {};
  const settings = entries.map(([name, config]) => prefixed(`${key}.${name}.`, config));
  return Object.assign({ [key]: Object.keys(steps).join() }, ...settings) as Config;
}

/** Renames each topic to its target. Tables that are renamed alike share a router, since every record passes all. */
function routers(tables: SyncedTable[]): Steps {
  const escaped = (text: string): string => text.replace(/[\\$]/g, '\\$&');
  const part = (name: string, text: string): string => (/^\w+$/.test(name) ? text : `"${text}"`);
  const groups = new Map<string, { start: string; replacement: string; names: string[] }>();
  for (const { source, target, topic } of tables) {
    const name = inTopic(source.name);
    const start = topic.slice(0, -name.length);
    const table = target.name.split(name).map(escaped).join('$1');
    const replacement = `${part(target.schema, escaped(target.schema))}.${part(target.name, table)}`;
    const key = `${start} ${replacement}`;
    if (!groups.has(key)) groups.set(key, { start, replacement, names: [] });
    groups.get(key)!.names.push(name);
  }
  return Object.fromEntries(
    [...groups.values()].map(({ start, replacement, names }, index) => [
      `route${index}`,
      {
        type: `${KAFKA}.RegexRouter`,
        regex: `${literal(start)}(${names.map(literal).join('|')})`,
        replacement,
      },
    ]),
  );
}

/** Writes each table's topic to its target. Either all of the tables have an origin, or none. */
export function sinkConfig(
  { pipeline, target }: Setting,
  tables: SyncedTable[],
  addsColumns: boolean,
): Config {
  const merged = tables.filter(({ origin }) => origin !== null);
  const each = (step: (table: SyncedTable, name: string) => Config): Steps =>
    Object.fromEntries(merged.map((table, index) => [`origin${index}`, step(table, `origin${index}`)]));
  return {
    'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
    topics: tables.map(({ topic }) => topic).join(),
    ...sinkAccess(target),
    'connection.pool.min_size': '1',
    'connection.pool.max_size': '4',
    ...CONVERTERS,
    // A change that is written twice does no harm. Copies and restarts rely on that.
    'insert.mode': 'upsert',
    'primary.key.mode': 'record_key',
    'delete.enabled': 'true',
    'truncate.enabled': String(merged.length === 0),
    'schema.evolution': addsColumns ? 'basic' : 'none',
    'quote.identifiers': 'true',
    'use.time.zone': 'UTC',
    'collection.naming.strategy': 'io.debezium.sink.naming.PassthroughCollectionNamingStrategy',
    'collection.name.format': '${topic}',
    ...declared(
      'predicates',
      each(({ topic }) => ({ type: `${KAFKA}.predicates.TopicNameMatches`, pattern: literal(topic) })),
    ),
    ...declared('transforms', {
      ...(pipeline.masked.deletes === 'flagged' && FLAG_DELETES),
      ...each(({ origin }, predicate) => ({
        type: `${KAFKA}.InsertField$Key`,
        'static.field': `${ORIGIN_COLUMN}!`,
        'static.value': origin!,
        predicate,
      })),
      ...routers(tables),
    }),
  };
}
