import Type, { type Static } from 'typebox';
import {
  Anything,
  Choice,
  Decimal,
  Dictionary,
  Flag,
  Items,
  Optional,
  Shape,
  Text,
  Whole,
} from './fields.ts';
import { operationGroup } from './operation.ts';
import { topicName } from './topics/name.ts';

/** The engine that the settings declare, and that a transform runs on when it names none. */
export const FLINK_ENGINE = 'flink';

export const transformTypes = {
  sql: 'TRANSFORM_FLINK_SQL',
  udf: 'TRANSFORM_FLINK_UDF',
  jar: 'TRANSFORM_FLINK_JAR',
  other: 'TRANSFORM_FLINK_OTHER',
} as const;

/** Whether a job, as it is written, is meant as a transform. */
export function isTransform(job: {
  connectorType?: unknown;
  connectorConfig?: unknown;
  udfUpload?: unknown;
}): boolean {
  if (typeof job.connectorType === 'string') return job.connectorType.startsWith('TRANSFORM_');
  const config = Object(job.connectorConfig) as object;
  return !('connector.class' in config) && (Boolean(job.udfUpload) || 'sql' in config);
}

const javaClass = { pattern: '^[\\p{L}\\p{N}_$.]+$', maxLength: 500 };

export const Columns = Dictionary(
  Text('A Flink SQL type, such as BIGINT NOT NULL or ARRAY<ROW<sku STRING>>.', { maxLength: 100_000 }),
  'By name.',
  { minProperties: 1, maxProperties: 2000 },
);

const EventTime = Shape(
  {
    column: Text('The column, which the query then sees as a time in milliseconds.', { minLength: 1 }),
    from: Optional(
      Choice(
        ['field', 'epochMillis', 'epochSeconds', 'record'],
        "What it holds: a timestamp (the default) or a number. `record` adds a column with Kafka's timestamp.",
      ),
    ),
    delaySeconds: Optional(
      Decimal('How far records may be out of order; 5 unless given.', { minimum: 0, maximum: 1e8 }),
    ),
    idleSeconds: Optional(
      Decimal('A partition that is silent this long holds no window back; 30 unless given.', {
        minimum: 0.1,
        maximum: 1e8,
      }),
    ),
  },
  'The time that windows go by.',
);

const Input = Shape({
  format: Optional(Choice(['json', 'avro'], "That of the topic's schema unless given, else json.")),
  columns: Optional(Columns),
  eventTime: Optional(EventTime),
  skipTombstones: Optional(Flag('Passes over records without a value, which are otherwise bad rows.')),
});
export type TransformInput = Static<typeof Input>;

const Output = Shape(
  {
    topic: Text('It is created if it does not exist.', topicName),
    format: Optional(Choice(['json', 'avro'], 'json unless given.')),
    key: Optional(
      Items(Text('A column.'), "The records' key. A query that updates its rows needs one.", {
        uniqueItems: true,
      }),
    ),
    partitions: Optional(
      Whole('For a new topic; as many as the widest input unless given.', { minimum: 1, maximum: 10_000 }),
    ),
  },
  'Where the rows go.',
);

const runtimeFields = {
  parallelism: Optional(Whole('The slots that it takes; 1 unless given.', { minimum: 1, maximum: 128 })),
  checkpointSeconds: Optional(
    Decimal('Between checkpoints, at which output becomes visible; 5 unless given.', {
      minimum: 0.1,
      maximum: 3600,
    }),
  ),
};

export const SqlConfig = Shape(
  {
    sql: Text('One SELECT over topic names.', { minLength: 1, maxLength: 100_000 }),
    inputs: Optional(
      Dictionary(Input, "By topic. Without an entry, a topic's columns come from the registry.", {
        propertyNames: topicName,
        maxProperties: 100,
      }),
    ),
    output: Output,
    functions: Optional(
      Dictionary(Text('A class in the jar that udfUpload names.', javaClass), 'By their names in the SQL.', {
        maxProperties: 500,
      }),
    ),
    startFrom: Optional(Choice(['earliest', 'latest'], 'Where it first reads; earliest unless given.')),
    onStateMismatch: Optional(
      Choice(
        ['refuse', 'continue', 'earliest', 'latest'],
        'For an edit that the saved state does not fit: refuse it (the default), or drop the state and read on from there.',
      ),
    ),
    stateTtlSeconds: Optional(
      Whole('Joins and aggregates forget a key that is not updated for this long.', { minimum: 1 }),
    ),
    exactlyOnce: Optional(Flag('False shows output at once, and repeats some of it after a failure.')),
    ...runtimeFields,
  },
  'The connectorConfig of a SQL or UDF transform.',
);
export type SqlConfig = Static<typeof SqlConfig>;

const topics = (description: string): Type.TUnsafe<string[]> =>
  Items(Text('A topic.', topicName), description, { maxItems: 1000 });

export const JarConfig = Shape(
  {
    entryClass: Optional(Text("The class to run; the jar's own Main-Class unless given.", javaClass)),
    arguments: Optional(
      Items(
        Type.Unsafe<string | number | boolean>({
          type: ['string', 'number', 'boolean'],
          description: 'Numbers and booleans become text.',
        }),
        "The program's arguments.",
        { maxItems: 1000 },
      ),
    ),
    reads: Optional(topics('The topics that it reads, for their pages.')),
    writes: Optional(topics('The topics that it writes, for their pages.')),
    onStateMismatch: Optional(
      Choice(
        ['refuse', 'continue', 'discard'],
        'For an edit that the saved state does not fit: go back to the old program (the default), keep what fits, or drop it all.',
      ),
    ),
    ...runtimeFields,
  },
  'The connectorConfig of a whole program.',
);
export type JarConfig = Static<typeof JarConfig>;

const Draft = Shape({
  engine: Optional(Text('The Flink engine; `flink` unless given.')),
  connectorConfig: Shape({ ...SqlConfig.properties, output: Optional(Output) }, 'It needs no output yet.'),
  udfUpload: Optional(Text('The id of the jar that has its functions.')),
});
export type TransformDraft = Static<typeof Draft>;

const Column = Shape({ name: Text('Its name.'), type: Text('Its Flink SQL type.') });
export type Column = Static<typeof Column>;

const resultFields = {
  topics: Items(Text('A topic.'), 'The topics that it reads.'),
  columns: Items(Column, 'What it selects.'),
  updates: Flag('Whether it takes back rows that it has given, as an aggregate without a window does.'),
};

const TransformPreview = Shape({
  ...resultFields,
  read: Whole('How many records it ran on.'),
  rows: Items(Dictionary(Anything('A value.'), 'A row.'), 'The result after all of them, 200 rows at most.'),
  truncated: Flag('Whether there are more rows than these.'),
  rowsBad: Whole('How many of the records would be dead letters.'),
  bad: Items(
    Shape({
      topic: Text('The topic.'),
      partition: Whole('The partition.'),
      offset: Whole('The offset.'),
      reason: Text('What is wrong with it.'),
    }),
    'The first 20 of them.',
  ),
});
export type TransformPreview = Static<typeof TransformPreview>;

const TopicColumns = Shape({
  format: Choice(['json', 'avro'], 'The format to read it in.'),
  from: Choice(
    ['registry', 'records'],
    'Columns from `records` are a guess, which a transform uses only if it is copied into `inputs`.',
  ),
  columns: Items(Column, 'Empty if there is no schema and no JSON record.'),
});
export type TopicColumns = Static<typeof TopicColumns>;

export const transformOperations = operationGroup('transforms', {
  check: {
    method: 'POST',
    path: '/transforms/check',
    summary: 'Check a SQL transform, and say what it selects',
    description: 'A mistake in the SQL is refused with a message that begins with its line and column.',
    permission: 'edit',
    reads: true,
    body: Draft,
    response: Shape(resultFields),
  },
  preview: {
    method: 'POST',
    path: '/transforms/preview',
    summary: 'Run a SQL transform on existing records, and write nothing',
    permission: 'records',
    query: Shape({
      records: Optional(
        Whole('About how many to read of each topic.', { minimum: 1, maximum: 5000, default: 200 }),
      ),
      from: Optional(Choice(['newest', 'oldest'], 'Which records; the newest unless given.')),
    }),
    body: Draft,
    response: TransformPreview,
  },
  columns: {
    method: 'GET',
    path: '/transforms/columns',
    summary: "A topic's columns in SQL",
    permission: 'records',
    query: Shape({ topic: Text('The topic.', topicName), engine: Draft.properties.engine }),
    response: TopicColumns,
  },
});
