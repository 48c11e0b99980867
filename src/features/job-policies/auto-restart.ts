import type { Restarts } from '../../contract/jobs/index.ts';
import type { Job } from '../../contract/jobs/job.ts';
import type { ListQuery } from '../../contract/list.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { allows } from '../engines/index.ts';
import { engineOf, type JobResource, type Jobs, type Swept } from '../jobs/index.ts';
import { nextRestart, type Attempt } from './restart-schedule.ts';
import { RestartStore } from './restart-store.ts';

const BY = 'autoRestart';

function isCovered({ masked, control }: JobResource, status: Job['status']): boolean {
  return (
    Boolean(masked.jobConfig?.autoRestart) &&
    control.desiredState === 'RUNNING' &&
    (status === 'FAILED' || status === 'DEGRADED')
  );
}

function scheduleOf(
  { masked, revision, control }: JobResource,
  since: string,
  last: Attempt | undefined,
): ReturnType<typeof nextRestart> {
  return nextRestart(
    masked.jobConfig!.autoRestart!,
    { since, revision, order: control.orders.restart },
    last,
  );
}

/** Restarts the failed tasks of jobs that ask for it, with growing delays and up to a limit. */
export function autoRestart({ db, clock }: Platform, jobs: Jobs): Feature {
  const store = new RestartStore(db);

  async function restartIfDue({ job, state }: Swept, last: Attempt | undefined): Promise<void> {
    const next = scheduleOf(job, state.statusDate, last);
    if (next === 'gaveUp' || next.due > clock.now()) return;
    const { revision, control } = await jobs.act(job.name, 'restart', { by: BY, onlyFailed: true });
    await store.add(job.id, {
      attempt: next.attempt,
      date: clock.now().toISOString(),
      cause: state.error ?? 'The engine gave no reason.',
      tasks: state.tasks.filter((task) => task.state === 'FAILED').map(({ id }) => id),
      revision,
      order: control.orders.restart,
    });
  }

  jobs.afterSweep(async (engine, swept) => {
    const failed = swept.filter(({ job, state, settled }) => settled && isCovered(job, state.status));
    if (failed.length === 0 || !allows(engine.masked, 'operate')) return;
    const logs = await store.find(
      failed.map(({ job }) => job.id),
      1,
    );
    await Promise.all(failed.map((each) => restartIfDue(each, logs.get(each.job.id)?.attempts[0])));
  });

  async function restartsOf(name: string, query: ListQuery): Promise<Restarts> {
    const job = await jobs.set.get(name);
    const { status, statusDate, settled } = await jobs.set.view(job);
    const { attempts = [] } = (await store.find([job.id])).get(job.id) ?? {};
    const next = settled && isCovered(job, status) ? scheduleOf(job, statusDate!, attempts[0]) : undefined;
    return {
      ...listPage(
        attempts.map(({ revision, order, ...attempt }) => attempt),
        query,
        { sort: '-date', searched: ({ cause }) => [cause] },
      ),
      nextAttemptDate: typeof next === 'object' ? next.due.toISOString() : null,
      gaveUp: next === 'gaveUp',
    };
  }

  const prune = (): Promise<void> => store.prune(async () => (await jobs.set.all()).map(({ id }) => id));
  return {
    handlers: { 'jobs.restarts': ({ params, query }) => restartsOf(params.name, query) },
    loops: [{ name: 'restart-expiry', everySeconds: 3600, begin: () => prune }],
    async metrics() {
      const all = await jobs.set.all();
      const logs = await store.find(
        all.map(({ id }) => id),
        1,
      );
      return renderMetrics([
        {
          name: 'heddle_job_auto_restarts_total',
          help: 'Restarts that Heddle ordered by itself.',
          series: all.map(({ id, name, masked }) => [
            { name, engine: engineOf(masked) },
            logs.get(id)?.total ?? 0,
          ]),
        },
      ]);
    },
  };
}
