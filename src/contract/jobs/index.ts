import type { Static } from 'typebox';
import {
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
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { DryRunQuery, LabelSelector, resourceOperations } from '../resource.ts';
import { SeriesQuery, seriesRangeFields } from '../series.ts';
import { Job, jobKind, JobStatus } from './job.ts';
import { JobOffsets, OffsetRequest, OffsetResult } from './offsets.ts';

export const jobActions = ['pause', 'resume', 'stop', 'restart'] as const;
export type JobAction = (typeof jobActions)[number];

const onlyFailed = Optional(Flag('Restarts only what has failed.'));

const BulkRequest = Shape(
  {
    action: Choice(jobActions, 'What to do.'),
    names: Optional(Items(Text('A job.'), 'Chooses these jobs.', { minItems: 1, maxItems: 5000 })),
    label: Optional(LabelSelector),
    status: Optional(Items(JobStatus, 'Chooses jobs in any of these states.', { minItems: 1 })),
    engine: Optional(Text('Chooses the jobs of this engine.')),
    onlyFailed,
    dryRun: Optional(Flag('Lists the chosen jobs and changes nothing.')),
  },
  'At least one way of choosing is needed, and a job must match all that are given.',
);
export type BulkRequest = Static<typeof BulkRequest>;

const BulkOutcome = Shape({
  name: Text('The job.'),
  error: Nullable(Text('Why the action was refused for it.')),
  warning: Optional(Text('What pausing or stopping it does to its database.')),
});
export type BulkOutcome = Static<typeof BulkOutcome>;

const JobSeries = Shape({
  ...seriesRangeFields,
  points: Items(
    Shape({
      time: Time('The end of the step.'),
      rows: Count('Good rows up to then.'),
      rowsBad: Count('Bad rows up to then.'),
      throughput: Nullable(Decimal('Good rows a second during the step.')),
      badThroughput: Nullable(Decimal('Bad rows a second during the step.')),
    }),
    'Oldest first, from when the job was first counted.',
  ),
  revisions: Items(
    Shape({ revision: Whole('Its number.'), date: Time('When it was written.'), by: Text('Who wrote it.') }),
    'The revisions written in the range.',
  ),
});
export type JobSeries = Static<typeof JobSeries>;

const RestartAttempt = Shape({
  attempt: Whole('Its number in the current streak of failures.'),
  date: Time('When the restart was ordered.'),
  cause: Text('The root cause of the failure.'),
  tasks: Items(Whole('A task.'), 'The tasks that had failed.'),
});
export type RestartAttempt = Static<typeof RestartAttempt>;

const Restarts = Shape({
  ...PageOf(RestartAttempt).properties,
  nextAttemptDate: Nullable(Time('When the next restart is due.')),
  gaveUp: Flag('Whether the limit was reached. A restart by hand or a new revision starts the count again.'),
});
export type Restarts = Static<typeof Restarts>;

const action = {
  method: 'POST',
  description: 'The order is stored, then carried out: the job is `settled` when it is done.',
  permission: 'operate',
  response: Job,
  status: 202,
} as const;
const read = { method: 'GET', permission: 'view' } as const;

export const jobOperations = {
  ...resourceOperations(jobKind),
  ...operationGroup('jobs', {
    pause: { ...action, path: '/jobs/{name}/pause', summary: 'Pause a job', query: DryRunQuery },
    resume: { ...action, path: '/jobs/{name}/resume', summary: 'Resume a paused or stopped job' },
    stop: {
      ...action,
      path: '/jobs/{name}/stop',
      summary: 'Stop a job and release its tasks',
      query: DryRunQuery,
    },
    restart: {
      ...action,
      path: '/jobs/{name}/restart',
      summary: 'Restart a job and its tasks',
      query: Shape({ onlyFailed }),
    },
    revertDrift: {
      ...action,
      path: '/jobs/{name}/drift/revert',
      summary: 'Make the engine match the spec again',
    },
    adoptDrift: {
      method: 'POST',
      path: '/jobs/{name}/drift/adopt',
      summary: 'Make the spec match the engine',
      description: 'Adopting a deletion deletes the job.',
      permission: 'edit',
    },
    bulk: {
      method: 'POST',
      path: '/job-actions',
      summary: 'Pause, resume, stop or restart many jobs',
      permission: 'operate',
      body: BulkRequest,
      response: PageOf(BulkOutcome),
    },
    series: {
      ...read,
      path: '/jobs/{name}/series',
      summary: 'Rows and bad rows over time',
      query: SeriesQuery,
      response: JobSeries,
    },
    restarts: {
      ...read,
      path: '/jobs/{name}/restarts',
      summary: 'The latest automatic restarts, newest first',
      query: Shape(listQuery(['date'])),
      response: Restarts,
    },
    offsets: {
      ...read,
      path: '/jobs/{name}/offsets',
      summary: 'Where a job has got to',
      response: JobOffsets,
    },
    changeOffsets: {
      method: 'POST',
      path: '/jobs/{name}/offsets',
      summary: 'Alter, reset or rewind offsets',
      description: 'Heddle stops the job, makes the change and puts the job back in its desired state.',
      permission: 'operate',
      body: OffsetRequest,
      response: OffsetResult,
    },
  }),
};
