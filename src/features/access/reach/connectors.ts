import type { ConnectorManifest } from '../../../contract/connector-manifest.ts';
import { pointer } from '../../../contract/problem.ts';
import { fits } from '../../alerts/index.ts';
import type { TextConfig } from '../../jobs/index.ts';
import { anything, reading, readingAndWriting, writing, type DatabaseAddress, type Use } from './use.ts';

/** Connect's own keys that lead nowhere else, or whose values are looked at here or with the job. */
const COMMON_KEYS = [
  'name',
  'connector.class',
  'tasks.max',
  'topics',
  'topics.regex',
  'topic.creation.*',
  'errors.*',
  'key.converter*',
  'value.converter*',
  'header.converter*',
  'transforms',
  'transforms.*',
  'predicates',
  'predicates.*',
  'consumer.override.auto.offset.reset',
  'consumer.override.isolation.level',
  'consumer.override.max.poll.*',
  'consumer.override.fetch.*',
  'producer.override.batch.size',
  'producer.override.compression.type',
  'producer.override.linger.ms',
  'producer.override.max.request.size',
];

const KEEPS_THE_TOPIC =
  /^(org\.apache\.kafka\.connect\.transforms\.(Cast|DropHeaders|ExtractField|Filter|Flatten|HeaderFrom|HoistField|InsertField|InsertHeader|MaskField|ReplaceField|SetSchemaMetadata|TimestampConverter|ValueToKey|predicates\.\w+)(\$(Key|Value))?|io\.debezium\.transforms\.ExtractNewRecordState)$/;
/** In a sink these only choose the table. */
const ROUTES = /^org\.apache\.kafka\.connect\.transforms\.(Regex|Timestamp)Router$/;
const PROVIDER = /\$\{[^}]*:/;
const PLACEHOLDER = /\{([^{}|]+)(?:\|([^{}]*))?\}/g;
/** A driver's other parameters can name another host, a file or a class. */
const DATABASE_URL =
  /^(?:jdbc:)?(postgres|postgresql|mysql):\/\/([\w.-]+)(?::(\d+))?(?:\/([\w-]+))?(?:\?(?:(?:ssl|sslmode|sslMode|useSSL|currentSchema|stringtype|reWriteBatchedInserts|rewriteBatchedStatements|serverTimezone)=[\w.,-]*(?:&|$))*)?$/;
export const USUAL_PORTS = { postgres: 5432, mysql: 3306 };

const at = (key: string): string => pointer(['connectorConfig', key]);
const listed = (text = ''): string[] => text.split(',').flatMap((item) => item.trim() || []);

/** What every match of a pattern such as `sales\.orders.*` starts with. Undefined for a pattern of any other form. */
export function literalStart(pattern: string): string | undefined {
  return /^\^?((?:[\w-]|\\\.)+)\.[*+]\$?$/.exec(pattern)?.[1]?.replaceAll('\\.', '.');
}

function addressOf(url: string): DatabaseAddress | undefined {
  const [, scheme, host, port, database] = DATABASE_URL.exec(url) ?? [];
  const type = scheme === 'mysql' ? scheme : 'postgres';
  if (host === undefined || (type === 'postgres' && database === undefined)) return undefined;
  return { type, host, port: Number(port ?? USUAL_PORTS[type]), database };
}

/** The keys that take a connector where its manifest cannot follow. */
function escapes(values: Map<string, string>, { direction }: ConnectorManifest, ownKeys: string[]): Use[] {
  const known = [...COMMON_KEYS, ...ownKeys];
  const keys = [...values].flatMap(([key, value]) => {
    if (PROVIDER.test(value))
      return anything(at(key), 'a config provider, which can read whatever the worker can');
    const isKnown = known.some((pattern) => fits(key, pattern)) && !key.endsWith('.route.by.field');
    return isKnown ? [] : anything(at(key), `the key "${key}", whose reach Heddle cannot tell`);
  });
  const plugins = ['transforms', 'predicates'].flatMap((list) =>
    listed(values.get(list)).flatMap((alias) => {
      const type = (/^[\w-]+$/.test(alias) && values.get(`${list}.${alias}.type`)) || '';
      const isKnown = KEEPS_THE_TOPIC.test(type) || (direction === 'sink' && ROUTES.test(type));
      return isKnown
        ? []
        : anything(at(list), `the transformation "${alias}", which may send records anywhere`);
    }),
  );
  return [...keys, ...plugins];
}

function sinkTopics(values: Map<string, string>, system: string): Use[] {
  const named = listed(values.get('topics')).map((name) =>
    reading(at('topics'), { type: 'topic', system, name }),
  );
  const pattern = values.get('topics.regex');
  if (!pattern) return named;
  const name = literalStart(pattern);
  const what = 'a pattern of another form than sales\\..*, which may match any topic';
  return [
    ...named,
    reading(at('topics.regex'), name ? { type: 'topics-from', system, name } : { type: 'unknown', what }),
  ];
}

/**
 * What a connector on the Kafka system `system` touches, its dead-letter topic aside. A `draft` is only validated: it
 * may be unfinished, and reaches no topic.
 */
export function connectorUses(
  config: TextConfig,
  manifest: ConnectorManifest | undefined,
  { system, draft = false }: { system: string; draft?: boolean },
): Use[] {
  if (!manifest?.reach) return anything(at('connector.class'), 'a connector whose reach Heddle cannot tell');
  const { reach, direction } = manifest;
  const values = new Map(
    Object.entries(config).flatMap(([key, value]) => (value === null ? [] : [[key, value.trim()] as const])),
  );
  const filled = (template: string, uses: (text: string, path: string) => Use[]): Use[] => {
    const fields = [...template.matchAll(PLACEHOLDER)];
    const missing = fields.find(([, key, fallback]) => !values.get(key!) && !fallback)?.[1];
    if (missing) return draft ? [] : anything(at(missing), `a connector without "${missing}"`);
    const text = template.replace(
      PLACEHOLDER,
      (_, key: string, fallback: string) => values.get(key) || fallback,
    );
    return uses(text, at(fields[0]![1]!));
  };

  const farSide = filled(reach.database, (url, path) => {
    const address = addressOf(url);
    if (!address) return anything(path, 'an address that is not one host and one database');
    return [(direction === 'sink' ? writing : reading)(path, { type: 'database', address })];
  });
  const outside = [...escapes(values, manifest, reach.keys), ...farSide];
  if (draft) return outside;
  if (direction === 'sink') return [...outside, ...sinkTopics(values, system)];
  const prefix = reach.topicPrefix
    ? filled(reach.topicPrefix, (name, path) => [writing(path, { type: 'topics-from', system, name })])
    : anything(at('connector.class'), 'a source whose topics Heddle cannot tell');
  const others = (reach.topics ?? []).flatMap((template) =>
    filled(template, (name, path) => readingAndWriting(path, { type: 'topic', system, name })),
  );
  return [...outside, ...prefix, ...others];
}
