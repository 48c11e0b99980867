import type { Task } from '../../contract/batch/task.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { HistoryStore } from '../history/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Landing } from '../landing/index.ts';
import type { Pipelines } from '../pipelines/index.ts';
import { BATCH_SECONDS, summaryOf } from './summary.ts';

interface Parts {
  jobs: Jobs;
  pipelines: Pipelines;
  batch: { views(): Promise<Task[]> };
  landing: Landing;
}

/** What is wrong and how much is moving, across streams and batch, from stored state. */
export function overviewFeature(
  { db, clock }: Platform,
  { jobs, pipelines, batch, landing }: Parts,
): Feature {
  const history = new HistoryStore(db);
  return {
    handlers: {
      async 'overview.get'({ sees }) {
        const seen = async <T extends { namespace: string | null }>(all: Promise<T[]>): Promise<T[]> =>
          (await all).filter(({ namespace }) => sees(namespace));
        const [jobViews, pipelineViews, tasks, quarantines, totals] = await Promise.all([
          seen(jobs.views()),
          seen(pipelines.set.all().then((all) => pipelines.set.present(all))),
          seen(batch.views()),
          seen(landing.quarantines()),
          history.batchTotals(new Date(clock.now().getTime() - BATCH_SECONDS * 1000)),
        ]);
        return summaryOf({ jobs: jobViews, pipelines: pipelineViews, tasks, quarantines, totals });
      },
    },
  };
}
