import { allows } from '../engines/index.ts';
import type { Jobs } from '../jobs/index.ts';

/** Pauses a job whose run has failed its `maxBadRows` check. Resuming begins a new run, which counts from zero. */
export function pauseAtMaxBadRows(jobs: Jobs): void {
  jobs.afterSweep(async (engine, swept) => {
    if (!allows(engine.masked, 'manage')) return;
    for (const { job, run } of swept) {
      if (
        run.status !== 'RUNNING' ||
        run.validation.maxBadRows?.passed !== false ||
        job.control.desiredState !== 'RUNNING'
      )
        continue;
      const notice = `Paused at ${run.rowsBad} bad rows in one run; maxBadRows is ${job.masked.jobConfig?.maxBadRows}.`;
      await jobs.act(job.name, 'pause', { by: 'maxBadRows', notice });
    }
  });
}
