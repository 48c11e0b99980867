import type { BulkOutcome, BulkRequest, JobAction, JobSeries } from '../../contract/jobs/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import type { SeriesQuery } from '../../contract/series.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Call, Handler, Handlers } from '../../platform/http/handlers.ts';
import { wholeList } from '../../platform/listing.ts';
import { matchesLabels } from '../resources/index.ts';
import { ratePerSecond, type Samples } from '../samples/index.ts';
import type { Jobs, Order } from './jobs.ts';

const warningOf = (job: Job | undefined, action: JobAction): string | undefined =>
  action === 'pause' || action === 'stop' ? (job?.slot?.warning ?? undefined) : undefined;

async function actOnMany(jobs: Jobs, request: BulkRequest, by: string): Promise<BulkOutcome[]> {
  const { action, names, label, status, engine, onlyFailed, dryRun } = request;
  if (!names && !label?.replaceAll(',', '').trim() && !status && engine === undefined) {
    throw invalidField('', 'must choose jobs by names, label, status or engine');
  }
  const all = await jobs.views();
  const wanted = new Set(names ?? all.map(({ name }) => name));
  const chosen = all.filter(
    (job) =>
      wanted.delete(job.name) &&
      matchesLabels(job.labels, label) &&
      (status?.includes(job.status) ?? true) &&
      (engine ?? job.engine) === job.engine,
  );
  const byName = new Map(chosen.map((job) => [job.name, job]));
  const outcomes: BulkOutcome[] = [];
  // What is left of the wanted names belongs to no job, and is refused as that.
  for (const name of [...byName.keys(), ...wanted]) {
    try {
      await jobs.act(name, action, { by, onlyFailed, dryRun });
      outcomes.push({ name, error: null, warning: warningOf(byName.get(name), action) });
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      outcomes.push({ name, error: error.message });
    }
  }
  return outcomes;
}

async function seriesOf(jobs: Jobs, samples: Samples, name: string, query: SeriesQuery): Promise<JobSeries> {
  const { id, status, lastSeen } = await jobs.set.view(await jobs.set.get(name));
  const { points, ...range } = await samples.read(`job/${id}`, query);
  const revisions = await jobs.set.revisions(id, { since: new Date(range.from) });
  return {
    ...range,
    points: points
      .filter(
        ({ time }) =>
          status !== 'UNKNOWN' || Date.parse(time) - range.step * 1000 < Date.parse(lastSeen ?? ''),
      )
      .map((point) => ({
        time: point.time,
        rows: point.values.rows ?? null,
        rowsBad: point.values.rowsBad ?? null,
        throughput: ratePerSecond(point, 'rows'),
        badThroughput: ratePerSecond(point, 'rowsBad'),
      })),
    revisions: revisions
      .map(({ revision, date, by }) => ({ revision, date: date.toISOString(), by }))
      .filter(({ date }) => date <= range.to)
      .reverse(),
  };
}

/** The routes that jobs have beside those of every resource. */
export function jobHandlers(jobs: Jobs, samples: Samples): Handlers {
  const act =
    (action: JobAction): Handler<'jobs.pause' | 'jobs.restart'> =>
    async ({ params, query, caller }: Call<{ name: string }, Omit<Order, 'by'>>) =>
      jobs.set.view(await jobs.act(params.name, action, { by: caller, ...query }));
  return {
    'jobs.pause': act('pause'),
    'jobs.resume': act('resume'),
    'jobs.stop': act('stop'),
    'jobs.restart': act('restart'),
    'jobs.bulk': async ({ body, caller }) => wholeList(await actOnMany(jobs, body, caller)),
    'jobs.revertDrift': async ({ params, caller }) =>
      jobs.set.view(await jobs.revertDrift(params.name, caller)),
    'jobs.adoptDrift': ({ params, caller, signal }) => jobs.adoptDrift(params.name, caller, signal),
    'jobs.series': ({ params, query }) => seriesOf(jobs, samples, params.name, query),
  };
}
