import type { Static } from 'typebox';
import { Choice, Count, Decimal, Flag, Items, Nullable, Shape, Text, Time, Whole } from './fields.ts';
import { operationGroup } from './operation.ts';

const Trouble = Shape({
  kind: Choice(['job', 'pipeline', 'task', 'landing-zone'], 'What it is.'),
  name: Text('Its name.'),
  status: Choice(['FAILED', 'LOST', 'DEGRADED', 'QUARANTINED', 'UNKNOWN'], 'What is wrong, the worst first.'),
  cause: Nullable(Text('Why, in a line.')),
  since: Nullable(Time('Since when, where that is known.')),
});
export type Trouble = Static<typeof Trouble>;

const Mover = Shape({
  kind: Choice(['job', 'task'], 'What it is.'),
  name: Text('Its name.'),
  rate: Nullable(Decimal("Rows a second: a job's now, and a task's on average over the last 24 hours.")),
  rows: Count('Rows of a job in all, or of a task in the last 24 hours.'),
  rowsBad: Count('Its bad rows in that time.'),
  exact: Flag('False when a count is an estimate.'),
});
export type Mover = Static<typeof Mover>;

const Overview = Shape({
  troubles: Items(
    Trouble,
    'What needs a look, the worst first, and at most 50. A pipeline stands for its jobs.',
  ),
  troubleCount: Whole('How many there are in all.'),
  streams: Shape(
    {
      jobs: Whole('How many there are.'),
      running: Whole('How many of them are RUNNING.'),
      rate: Nullable(Decimal('Their rows a second together. A row counts in each job that it passes.')),
      unmeasured: Whole('Jobs that may be moving rows at a rate that is not known.'),
    },
    'The jobs, now.',
  ),
  batch: Shape(
    {
      tasks: Whole('How many there are.'),
      succeeded: Whole('Runs that succeeded.'),
      failed: Whole('Runs that failed, those that were retried included.'),
      rows: Whole('Rows that they wrote.'),
      rowsBad: Whole('Rows that they set aside.'),
    },
    'The tasks, and their runs that ended in the last 24 hours.',
  ),
  busiest: Items(Mover, 'The jobs and the tasks that move the most rows, five of each.'),
});
export type Overview = Static<typeof Overview>;

export const overviewOperations = operationGroup('overview', {
  get: {
    method: 'GET',
    path: '/overview',
    summary: 'Say what is wrong, and how much is moving',
    permission: 'view',
    response: Overview,
  },
});
