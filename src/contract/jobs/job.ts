import Type, { type Static } from 'typebox';
import {
  Choice,
  Count,
  Decimal,
  Dictionary,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';
import { datasetFields, measureFields } from '../history.ts';
import { Change, commonSpecFields, commonViewFields } from '../resource.ts';

/** Worst first, which is the order of the job list. */
export const jobStatuses = [
  'FAILED',
  'DEGRADED',
  'LOST',
  'UNKNOWN',
  'PENDING',
  'RUNNING',
  'PAUSED',
  'STOPPED',
  'FINISHED',
] as const;
export const JobStatus = Choice(
  jobStatuses,
  'DEGRADED: some tasks failed. LOST: gone from the engine. UNKNOWN: the engine cannot be reached.',
);
export type JobStatus = Static<typeof JobStatus>;

const DesiredState = Choice(
  ['RUNNING', 'PAUSED', 'STOPPED'],
  'The state to keep it in. A write that omits it keeps it.',
);
export type DesiredState = Static<typeof DesiredState>;

export const ConnectorConfig = Dictionary(
  Type.Unsafe<string | number | boolean | null>({
    type: ['string', 'number', 'boolean', 'null'],
    description: 'Numbers and booleans become text.',
  }),
  'Sent to the engine with every key kept.',
  { maxProperties: 5000 },
);
export type ConnectorConfig = Static<typeof ConnectorConfig>;

const JobSettings = Dictionary(
  Type.Unsafe<unknown>({
    type: ['string', 'number', 'boolean', 'null', 'object', 'array'],
    description: "A value. A connector's is text, or a number or boolean that becomes text.",
  }),
  "A connector's config, sent to the engine with every key kept; or a transform's, as its type describes it.",
  { maxProperties: 5000 },
);

const RestartPolicy = Shape({
  maxAttempts: Optional(
    Whole('Restarts in a row before giving up; 5 unless given.', { minimum: 1, maximum: 1000 }),
  ),
  delaySeconds: Optional(
    Decimal('The wait before the first restart, doubled for each next; 10 unless given.', {
      minimum: 0,
      maximum: 86_400,
    }),
  ),
  maxDelaySeconds: Optional(Decimal('The longest wait; 600 unless given.', { minimum: 0, maximum: 86_400 })),
});
export type RestartPolicy = Static<typeof RestartPolicy>;

const JobConfig = Shape(
  {
    deadLetters: Optional(
      Flag('Makes the job tolerate bad rows. A sink or a SQL transform keeps them in a dead-letter topic.'),
    ),
    autoRestart: Optional(
      Type.Unsafe<boolean | RestartPolicy>({
        ...RestartPolicy,
        type: ['boolean', 'object'],
        description: 'Restarts failed tasks: true, or the limits to do it within.',
      }),
    ),
    maxBadRows: Optional(Whole('Pauses the job when a run reaches this many bad rows.', { minimum: 1 })),
    setAsideRejectedRows: Optional(
      Flag(
        'When a row that the target rejects kills a sink, moves it to the dead letters. Needs deadLetters and maxBadRows.',
      ),
    ),
    onDrift: Optional(
      Choice(
        ['report', 'revert', 'adopt'],
        'What to do about a change made on the engine; report unless given.',
      ),
    ),
  },
  "Heddle's own settings for the job.",
);
export type JobConfig = Static<typeof JobConfig>;

const taskId = Text('The id that history uses; the same as `id` unless given.', {
  minLength: 1,
  maxLength: 200,
});
const connector = Text('The name on the engine; the same as `name` unless given. It cannot change.', {
  minLength: 1,
  maxLength: 400,
});
const engine = Text('Where it runs; `default`, or `flink` for a transform, unless given. It cannot change.');
const connectorType = Text(
  'Such as CONNECT_SINK_JDBC or TRANSFORM_FLINK_SQL. It is inferred from the config.',
);
const udfUpload = Nullable(Text('The id of an uploaded jar. Connectors have none.'));

const JobSpec = Shape({
  ...commonSpecFields,
  taskId: Optional(taskId),
  connector: Optional(connector),
  engine: Optional(engine),
  connectorType: Optional(connectorType),
  connectorConfig: JobSettings,
  jobConfig: Optional(JobConfig),
  udfUpload: Optional(udfUpload),
  desiredState: Optional(DesiredState),
});
export type JobSpec = Static<typeof JobSpec>;

const JobTask = Shape({
  id: Whole('Its number.'),
  state: Text("The engine's word for its state."),
  worker: Nullable(Text('Where it runs.')),
  error: Nullable(Text('The root cause of its failure, in a line.')),
  trace: Nullable(Text('The stack trace, shortened in the middle. Lists leave it out.')),
});
export type JobTask = Static<typeof JobTask>;

const Drift = Shape(
  {
    kind: Choice(['changed', 'deleted'], 'What happened on the engine.'),
    since: Time('When it was first seen.'),
    changes: Items(Change, "From the spec to the engine's config and state."),
  },
  'What differs between the spec and the engine.',
);
export type Drift = Static<typeof Drift>;

const JobSlot = Shape(
  {
    name: Text('The name of the slot.'),
    system: Nullable(Text('The system through which it is watched.')),
    status: Nullable(
      Choice(
        ['reserved', 'extended', 'unreserved', 'lost', 'missing'],
        "PostgreSQL's wal_status. unreserved: log that it needs is about to be removed. lost: that has happened. missing: there is no such slot.",
      ),
    ),
    active: Nullable(Flag('Whether it is being read.')),
    retainedBytes: Count('How much log it keeps the database from removing.'),
    observedDate: Nullable(Time('When those were read.')),
    error: Nullable(Text('Why they cannot be read now.')),
    warning: Nullable(Text('What to know before the job is paused, stopped or deleted.')),
  },
  "The replication slot of a Debezium job that follows PostgreSQL's log.",
);
export type JobSlot = Static<typeof JobSlot>;

export const Job = Shape({
  ...commonViewFields,
  taskId,
  connector,
  engine,
  connectorCategory: Choice(['connect', 'transform'], 'The kind of engine that runs it.'),
  connectorType,
  direction: Nullable(Choice(['source', 'sink'], 'Whether a connector writes to Kafka or reads from it.')),
  connectorConfig: JobSettings,
  jobConfig: JobConfig,
  udfUpload,
  desiredState: DesiredState,
  status: JobStatus,
  statusDate: Nullable(Time('Since when it has had this status.')),
  lastSeen: Nullable(Time('When its engine last answered.')),
  settled: Flag('False while a write or an action is still being carried out.'),
  managed: Flag('False for a connector found on the engine, until its spec is written through Heddle.'),
  drift: Nullable(Drift),
  tasks: Items(JobTask, 'Its tasks.'),
  error: Nullable(Text('The root cause of a failure, in a line.')),
  notice: Nullable(Text('Why Heddle paused it, or what Heddle is doing to it.')),
  ...measureFields,
  throughput: Nullable(Decimal('Good rows a second, now.')),
  ...datasetFields,
  deadLetterTopic: Nullable(Text('Where its bad rows go.')),
  slot: Nullable(JobSlot),
});
export type Job = Static<typeof Job>;

export const jobKind = {
  kind: 'Job',
  collection: 'jobs',
  noun: 'job',
  spec: JobSpec,
  view: Job,
  filters: {
    status: Optional(Items(JobStatus, 'Keeps jobs in any of these states.')),
    engine: Optional(Text('Keeps the jobs of this engine.')),
  },
  sortable: ['status', 'name', 'engine', 'connectorType', 'rows', 'rowsBad', 'throughput', 'updateDate'],
  permission: 'edit',
} as const;
