import type { Task } from '../../contract/batch/task.ts';
import type { Job } from '../../contract/jobs/job.ts';
import type { Mover, Overview, Trouble } from '../../contract/overview.ts';
import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { compareText } from '../../platform/listing.ts';
import type { RunTotals } from '../history/index.ts';

export const BATCH_SECONDS = 86_400;
const MOST_TROUBLES = 50;
const MOST_MOVERS = 5;
const WORST_FIRST: Trouble['status'][] = ['FAILED', 'LOST', 'DEGRADED', 'QUARANTINED', 'UNKNOWN'];

export interface Estate {
  jobs: Job[];
  pipelines: Pipeline[];
  tasks: Task[];
  quarantines: { zone: string; files: number }[];
  /** By the id of the task. */
  totals: ReadonlyMap<string, RunTotals>;
}

const sum = <T>(items: T[], valueOf: (item: T) => number | null): number =>
  items.reduce((total, item) => total + (valueOf(item) ?? 0), 0);

function troublesOf({ jobs, pipelines, tasks, quarantines }: Estate): Trouble[] {
  const all: (Omit<Trouble, 'kind' | 'status'> & Record<'kind' | 'status', string>)[] = [
    ...jobs
      .filter(({ ownedBy }) => !ownedBy)
      .map(({ name, status, error, statusDate }) => ({
        kind: 'job',
        name,
        status,
        cause: error,
        since: statusDate,
      })),
    ...pipelines.map(({ name, status, error }) => ({
      kind: 'pipeline',
      name,
      status,
      cause: error,
      since: null,
    })),
    ...tasks.flatMap(({ name, disabled, lastInstance: last }) =>
      last && !disabled
        ? { kind: 'task', name, status: last.status, cause: last.error, since: last.endDate }
        : [],
    ),
    ...quarantines.flatMap(({ zone: name, files }) => {
      const cause = `${files} ${files === 1 ? 'file is' : 'files are'} in quarantine.`;
      return files > 0 ? { kind: 'landing-zone', name, status: 'QUARANTINED', cause, since: null } : [];
    }),
  ];
  const rank = ({ status }: { status: string }): number => WORST_FIRST.indexOf(status as Trouble['status']);
  return all
    .filter((each): each is Trouble => rank(each) >= 0)
    .sort((a, b) => rank(a) - rank(b) || compareText(a.name, b.name));
}

function busiest(movers: Mover[]): Mover[] {
  return movers
    .filter(({ rows, rowsBad }) => rows || rowsBad)
    .sort((a, b) => (b.rate ?? 0) - (a.rate ?? 0) || (b.rows ?? 0) - (a.rows ?? 0))
    .slice(0, MOST_MOVERS);
}

export function summaryOf(estate: Estate): Overview {
  const { jobs, tasks, totals } = estate;
  const troubles = troublesOf(estate);
  const moving = jobs.filter(({ status }) => ['RUNNING', 'DEGRADED', 'UNKNOWN'].includes(status));
  const unmeasured = moving.filter(({ throughput }) => throughput === null).length;
  const ran = tasks.flatMap(({ id, name }) => (totals.has(id) ? { name, ...totals.get(id)! } : []));
  return {
    troubles: troubles.slice(0, MOST_TROUBLES),
    troubleCount: troubles.length,
    streams: {
      jobs: jobs.length,
      running: jobs.filter(({ status }) => status === 'RUNNING').length,
      rate: unmeasured > 0 && unmeasured === moving.length ? null : sum(moving, (job) => job.throughput),
      unmeasured,
    },
    batch: {
      tasks: tasks.length,
      succeeded: sum(ran, (task) => task.succeeded),
      failed: sum(ran, (task) => task.failed),
      rows: sum(ran, (task) => task.rows),
      rowsBad: sum(ran, (task) => task.rowsBad),
    },
    busiest: [
      ...busiest(
        jobs.map(({ name, throughput: rate, rows, rowsBad, exact }) => ({
          kind: 'job',
          name,
          rate,
          rows,
          rowsBad,
          exact,
        })),
      ),
      ...busiest(
        ran.map(({ name, rows, rowsBad }) => ({
          kind: 'task',
          name,
          rate: rows / BATCH_SECONDS,
          rows,
          rowsBad,
          exact: true,
        })),
      ),
    ],
  };
}
