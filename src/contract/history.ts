import type { Static } from 'typebox';
import {
  Choice,
  Count,
  Decimal,
  Dictionary,
  Flag,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from './fields.ts';
import { Execution } from './batch/execution.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';

const RunKind = Choice(
  ['connect', 'transform', 'batch', 'verify'],
  "What ran. verify: a comparison of a pipeline's source with its target.",
);
const RunStatus = Choice(['RUNNING', 'SUCCEEDED', 'FAILED', 'CANCELED'], 'How it ended, if it has.');

const DatasetRef = Shape({
  namespace: Text("OpenLineage's namespace, such as kafka://host:9092."),
  name: Text('The topic, table or file.'),
  system: Nullable(Text('The Heddle system that holds it, where that is known.')),
});
export type DatasetRef = Static<typeof DatasetRef>;

export const datasetFields = {
  sourceList: Dictionary(DatasetRef, 'What it reads, keyed by dataset.'),
  targetList: Dictionary(DatasetRef, 'What it writes, keyed by dataset.'),
};

export const measureFields = {
  rows: Count('Rows processed successfully.'),
  rowsBad: Count('Rows rejected.'),
  measuredBy: Nullable(Choice(['counters', 'offsets'], 'Where the counts come from.')),
  exact: Flag('False when a count is an estimate.'),
  inexactReason: Nullable(Text('Why it is an estimate.')),
};

export const Run = Shape({
  id: Text('The id of the run.'),
  taskId: Text('The id of its job, task or pipeline.'),
  taskName: Text('The name of its job, task or pipeline.'),
  kind: RunKind,
  status: RunStatus,
  revision: Whole('The revision that ran.'),
  startDate: Time('When it started.'),
  endDate: Nullable(Time('When it ended.')),
  endReason: Nullable(
    Text(
      'Why it ended: paused, stopped, restarted, changed, deleted, lost, finished or failed; for a task also canceled.',
    ),
  ),
  error: Nullable(Text('The root cause of a failure.')),
  ...measureFields,
  throughput: Nullable(Decimal('Good rows a second over the run.')),
  schedule: Text('`continuous`, `manual`, the cron text or the trigger.'),
  submitBy: Text('Who or what started it.'),
  ...datasetFields,
  validation: Dictionary(
    Shape({ passed: Flag('Whether it holds.'), detail: Text('What was found.') }),
    'The result of each check, by name.',
  ),
  execution: Optional(Execution),
});
export type Run = Static<typeof Run>;

const HistoryQuery = Shape({
  ...listQuery(['startDate', 'endDate', 'taskName', 'status', 'rows', 'rowsBad', 'throughput']),
  taskName: Optional(Text('Keeps the runs of the job or task with this name.')),
  taskId: Optional(Text('Keeps the runs with this task id.')),
  instanceId: Optional(Text('Keeps the executions of this instance of a task.')),
  status: Optional(RunStatus),
  kind: Optional(RunKind),
  from: Optional(Time('Keeps runs that were going at or after this time.')),
  to: Optional(Time('Keeps runs that started at or before this time.')),
});
export type HistoryQuery = Static<typeof HistoryQuery>;

export const historyOperations = operationGroup('history', {
  list: {
    method: 'GET',
    path: '/history',
    summary: 'List runs, newest first',
    permission: 'view',
    query: HistoryQuery,
    response: PageOf(Run),
  },
  get: { method: 'GET', path: '/history/{id}', summary: 'Read one run', permission: 'view', response: Run },
});
