import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Whole } from '../fields.ts';
import { JobStatus } from '../jobs/job.ts';
import { operationGroup } from '../operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations, writeSchema } from '../resource.ts';
import { CheckReport } from './databases.ts';

export const MAX_PIPELINE_TABLES = 1000;
/** The columns that a pipeline adds to a target table. */
export const ORIGIN_COLUMN = '_origin';
export const DELETED_COLUMN = '_deleted';

export const pipelineDefaults = {
  mode: 'copy-and-follow',
  deletes: 'physical',
  maxBadRows: 100,
  retentionDays: 7,
} as const;

const name = { minLength: 1, maxLength: 400 };

export const TableRule = Shape({
  source: Optional(Text('One table: public.orders. Give this or pattern.', name)),
  pattern: Optional(
    Text('Every table that matches, now or later: public.orders_*. A * stands for any text.', name),
  ),
  exclude: Optional(
    Items(Text('A table or a pattern.', name), 'What the pattern leaves out.', { maxItems: 1000 }),
  ),
  target: Optional(
    Text(
      "The table to write; the source's name unless given. {schema} and {table} stand for the parts of that name.",
      name,
    ),
  ),
  origin: Optional(
    Flag(
      `Adds ${ORIGIN_COLUMN} to the target's key even for one table, so that others can join it later. Several tables with one target always have it.`,
    ),
  ),
});
export type TableRule = Static<typeof TableRule>;

const system = Text('A system of type postgres or mysql. It cannot change.', name);
const mode = Choice(
  ['copy-and-follow', 'follow'],
  'Whether a table is copied in full before its log is followed; it is unless given.',
);
const deletes = Choice(
  ['physical', 'flagged'],
  `Whether a deleted row is removed (the default), or kept with ${DELETED_COLUMN} set. It cannot change.`,
);
const maxBadRows = Whole(
  `How many rejected rows of a table may be open; the next one stops the table. It is ${pipelineDefaults.maxBadRows} unless given.`,
  { minimum: 0, maximum: 10_000 },
);
const retentionDays = Whole(
  `How long its topics keep a change, and so how long a table may stand still; ${pipelineDefaults.retentionDays} unless given.`,
  { minimum: 1, maximum: 3650 },
);
const engine = Text('The Connect engine that runs its jobs; `default` unless given. It cannot change.', name);
const desiredState = Choice(
  ['RUNNING', 'PAUSED'],
  'The state to keep it in. A write that omits it keeps it.',
);

const ends = {
  source: Shape({ system }, 'The database to read.'),
  target: Shape({ system }, 'The database to write.'),
  tables: Items(
    TableRule,
    'What to sync. A listed table wins over a pattern, and a pattern over later ones.',
    {
      minItems: 1,
      maxItems: MAX_PIPELINE_TABLES,
    },
  ),
};

export const PipelineSpec = Shape({
  ...commonSpecFields,
  ...ends,
  mode: Optional(mode),
  deletes: Optional(deletes),
  maxBadRows: Optional(maxBadRows),
  retentionDays: Optional(retentionDays),
  topicPrefix: Optional(
    Text(
      'What the names of its topics start with, for others that read them; a name of its own unless given. No topic may have it yet, and it cannot change.',
      { pattern: '^[A-Za-z0-9][\\w-]*(\\.[\\w-]+)*$', maxLength: 100 },
    ),
  ),
  engine: Optional(engine),
  desiredState: Optional(desiredState),
});
export type PipelineSpec = Static<typeof PipelineSpec>;

/** Worst first, which is the order of the list. */
export const pipelineStatuses = [
  'FAILED',
  'DEGRADED',
  'UNKNOWN',
  'PENDING',
  'COPYING',
  'RUNNING',
  'PAUSED',
] as const;
export const PipelineStatus = Choice(
  pipelineStatuses,
  'FAILED: nothing moves. DEGRADED: some tables stand still. COPYING: tables are being read in full. UNKNOWN: the engine cannot be reached.',
);
export type PipelineStatus = Static<typeof PipelineStatus>;

const PipelineJob = Shape({
  name: Text('The job.'),
  role: Choice(['source', 'copy', 'sink'], 'Whether it follows the log, reads tables in full, or writes.'),
  status: JobStatus,
});
export type PipelineJob = Static<typeof PipelineJob>;

export const Pipeline = Shape({
  ...commonViewFields,
  ...ends,
  mode,
  deletes,
  maxBadRows,
  retentionDays,
  engine,
  desiredState,
  status: PipelineStatus,
  settled: Flag('False while a write, an action or a copy is still being carried out.'),
  error: Nullable(Text('Why it, or one of its jobs, is failing.')),
  warnings: Items(Text('A sentence.'), 'The tables that match a pattern and were left out, with the reason.'),
  tableCount: Nullable(Whole('How many source tables it has.')),
  topicPrefix: Text('What the names of its topics start with.'),
  slot: Nullable(Text('The name of its replication slot and of its publication, in a PostgreSQL source.')),
  jobs: Items(PipelineJob, 'The jobs that it owns.'),
});
export type Pipeline = Static<typeof Pipeline>;

export const pipelineKind = {
  kind: 'Pipeline',
  collection: 'pipelines',
  noun: 'pipeline',
  spec: PipelineSpec,
  view: Pipeline,
  filters: { status: Optional(Items(PipelineStatus, 'Keeps pipelines in any of these states.')) },
  sortable: ['status', 'name', 'tableCount', 'updateDate'],
  permission: 'edit',
} as const;

const DraftReport = Shape({
  ...CheckReport.properties,
  tables: Items(
    Shape({
      source: Text('The source table.'),
      target: Text('The table that it would be written to.'),
      origin: Flag(`Whether the target's key has ${ORIGIN_COLUMN}.`),
    }),
    'What the rules come to.',
  ),
});
export type DraftReport = Static<typeof DraftReport>;

const action = {
  method: 'POST',
  description: 'The order is stored, then carried out: the pipeline is `settled` when it is done.',
  permission: 'operate',
  response: Pipeline,
  status: 202,
} as const;

export const pipelineOperations = {
  ...resourceOperations(pipelineKind),
  ...operationGroup('pipelines', {
    pause: { ...action, path: '/pipelines/{name}/pause', summary: 'Pause a pipeline and all its jobs' },
    resume: { ...action, path: '/pipelines/{name}/resume', summary: 'Resume a paused pipeline' },
    checkSpec: {
      method: 'POST',
      path: '/pipeline-checks',
      summary: 'Check a pipeline before it is written',
      description: 'With the name of a pipeline that exists, it is checked as a change to that.',
      permission: 'edit',
      reads: true,
      body: writeSchema<Omit<PipelineSpec, 'name'> & { name?: string }>(pipelineKind, ['name']),
      response: DraftReport,
    },
  }),
};
