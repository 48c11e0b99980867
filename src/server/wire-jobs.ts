import { Connect, ConnectEngine } from '../features/connect/index.ts';
import { connectApi } from '../features/connect-api/index.ts';
import type { Datasets } from '../features/datasets/index.ts';
import { registerEngines, type Engines } from '../features/engines/index.ts';
import type { Health } from '../features/health/index.ts';
import { historyFeature, HistoryStore } from '../features/history/index.ts';
import { ENGINE_LOOP, jobHandlers, Jobs } from '../features/jobs/index.ts';
import { autoRestart, pauseAtMaxBadRows } from '../features/job-policies/index.ts';
import { Offsets } from '../features/offsets/index.ts';
import type { Resources } from '../features/resources/index.ts';
import type { Samples } from '../features/samples/index.ts';
import type { Systems } from '../features/systems/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';

interface Foundations {
  resources: Resources;
  systems: Systems;
  health: Health;
  samples: Samples;
  datasets: Datasets;
}

export function wireJobs(
  platform: Platform,
  foundations: Foundations,
): { engines: Engines; jobs: Jobs; connect: Connect; features: Feature[] } {
  const { resources, systems, health, samples } = foundations;
  const engines = registerEngines(resources, (name) => platform.loops.wake(ENGINE_LOOP, name));
  const history = new HistoryStore(platform.db);
  const type = new ConnectEngine(platform, systems, health);
  const jobs = new Jobs(platform, { ...foundations, engines, history, jobEngines: { connect: type } });
  const connect = new Connect({ type, engines, jobs, systems, health });
  const features = [
    historyFeature(platform, history),
    jobs.feature(),
    { handlers: jobHandlers(jobs, samples) },
    connect.feature(),
    new Offsets(jobs, connect).feature(),
    autoRestart(platform, jobs),
    connectApi(platform, { engines, jobs, connect, type }),
  ];
  pauseAtMaxBadRows(jobs);

  return { engines, jobs, connect, features };
}
