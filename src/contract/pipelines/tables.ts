import type { Static } from 'typebox';
import { LetterId, letterStatuses } from '../dead-letters/letter.ts';
import { DismissResult, MAX_REPLAY } from '../dead-letters/replay.ts';
import {
  Anything,
  Choice,
  Count,
  Decimal,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';
import { listQuery, PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';

/** Worst first, which is the order of the list. */
export const tablePhases = [
  'STOPPED',
  'FAILED',
  'UNKNOWN',
  'WAITING',
  'COPYING',
  'FOLLOWING',
  'PAUSED',
] as const;
const TablePhase = Choice(
  tablePhases,
  'WAITING: for its full copy, or for its jobs to start. STOPPED: until someone resumes it. FAILED: Heddle keeps trying. PAUSED: with its pipeline. UNKNOWN: the engine cannot be reached.',
);
export type TablePhase = Static<typeof TablePhase>;

const PipelineTable = Shape({
  source: Text('The source table. It is `{table}` in the routes.'),
  target: Text('The table that it is written to.'),
  topic: Text('The topic between them.'),
  phase: TablePhase,
  reason: Nullable(Text('Why it is stopped, failed or waiting, or what Heddle is doing to it.')),
  job: Nullable(Text('The sink job that writes it; null while none does.')),
  ownSink: Flag('Whether it has left the shared sink, so that its trouble holds up no other table.'),
  rows: Count('Copied rows and changes that the target has taken. It is not the size of the table.'),
  exact: Flag('Whether `rows` is exact.'),
  inexactReason: Nullable(Text('Why it is an estimate.')),
  pendingRows: Count('Copied rows and changes that wait in the topic.'),
  delaySeconds: Nullable(Decimal('How long the oldest of those has been in the topic; 0 if none waits.')),
  rejectedRows: Whole('Rows that were set aside, and are neither retried nor dismissed.'),
  rejectedRowsTotal: Whole('Rows that were ever set aside.'),
  maxRejectedRows: Whole(
    'The table stops when `rejectedRows` reaches this, the `maxBadRows` of its pipeline.',
  ),
  observedDate: Nullable(Time('When its offsets were read from Kafka.')),
});
export type PipelineTable = Static<typeof PipelineTable>;

const TableQuery = Shape({
  ...listQuery(['phase', 'source', 'target', 'rows', 'pendingRows', 'delaySeconds', 'rejectedRows']),
  phase: Optional(Items(TablePhase, 'Keeps the tables in any of these phases.')),
});
export type TableQuery = Static<typeof TableQuery>;

const TablePage = Shape({
  ...PageOf(PipelineTable).properties,
  phases: Items(
    Shape({ phase: TablePhase, tables: Whole('How many are in it.') }),
    'Of all its tables, whatever the filters. Worst first, without the empty ones.',
  ),
});
export type TablePage = Static<typeof TablePage>;

const RowStatus = Choice(letterStatuses, 'OPEN until it is retried (REPLAYED) or dismissed.');

const RejectedTableRow = Shape({
  id: LetterId,
  offset: Nullable(Whole("Its offset in the table's topic.")),
  timestamp: Nullable(Time('When the change reached Kafka.')),
  operation: Nullable(Choice(['copy', 'insert', 'update', 'delete'], 'What the source did with the row.')),
  key: Anything('Its key, by column.'),
  row: Anything('Its values, by column; for a delete, what the log has of the old ones. Null if too large.'),
  reason: Text('What the target said, in a line.'),
  status: RowStatus,
  statusDate: Nullable(Time('When it was retried or dismissed.')),
  statusBy: Nullable(Text('Who retried or dismissed it.')),
});
export type RejectedTableRow = Static<typeof RejectedTableRow>;

const RejectedRowQuery = Shape({
  ...pagingQuery,
  q: Optional(Text('Keeps those whose reason or id has this text, in any letter case.', { maxLength: 500 })),
  status: Optional(Items(RowStatus, 'Keeps those in any of these states; OPEN unless given.')),
});

const choiceFields = {
  items: Optional(
    Items(Shape({ id: LetterId }), 'The rejected rows.', { minItems: 1, maxItems: MAX_REPLAY }),
  ),
  all: Optional(Flag('Chooses every open one, instead of `items`.')),
  dryRun: Optional(Flag('Says what would happen and changes nothing.')),
};

const RetryRequest = Shape({
  ...choiceFields,
  force: Optional(Flag('Retries although a newer change cannot be ruled out. One that is seen still wins.')),
});
export type RetryRequest = Static<typeof RetryRequest>;

const RetryResult = Shape({
  dryRun: Flag('Whether this is only a preview.'),
  retried: Whole('How many were sent again. One that the target still refuses is set aside anew.'),
  superseded: Whole('How many were dismissed instead, because their row has changed since.'),
  skipped: Whole('How many of the items had been retried before.'),
  remaining: Whole(`With \`all\`: about how many are left, as a request takes at most ${MAX_REPLAY}.`),
});
export type RetryResult = Static<typeof RetryResult>;

const ResumeRequest = Shape({
  force: Optional(Flag('Resumes although retention has removed changes that the table had not got.')),
});

const TABLE = '/pipelines/{name}/tables/{table}';

export const pipelineTableOperations = operationGroup('pipelineTables', {
  list: {
    method: 'GET',
    path: '/pipelines/{name}/tables',
    summary: "List a pipeline's tables with their phase, rows, delay and rejected rows",
    permission: 'view',
    query: TableQuery,
    response: TablePage,
  },
  get: { method: 'GET', path: TABLE, summary: 'Read one table', permission: 'view', response: PipelineTable },
  resume: {
    method: 'POST',
    path: `${TABLE}/resume`,
    summary: 'Let a stopped table go on, or try a failed one now',
    description:
      'A table that is still at its threshold stops again at the next row that the target refuses.',
    permission: 'operate',
    body: ResumeRequest,
    response: PipelineTable,
  },
  rejectedRows: {
    method: 'GET',
    path: `${TABLE}/rejected-rows`,
    summary: "List a table's rejected rows, newest first",
    permission: 'records',
    query: RejectedRowQuery,
    response: PageOf(RejectedTableRow),
  },
  retry: {
    method: 'POST',
    path: `${TABLE}/rejected-rows/retry`,
    summary: 'Send rejected rows to the target again',
    description:
      "The pipeline's source stops for a moment, so that no newer change can be overwritten. Answers 409 while the table is being read in full.",
    permission: 'operate',
    body: RetryRequest,
    response: RetryResult,
  },
  dismiss: {
    method: 'POST',
    path: `${TABLE}/rejected-rows/dismiss`,
    summary: 'Mark rejected rows as dealt with',
    description: 'They no longer count towards the threshold, and can still be retried by id.',
    permission: 'operate',
    body: Shape(choiceFields),
    response: DismissResult,
  },
});
