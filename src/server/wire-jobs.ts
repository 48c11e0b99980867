import { Connect, ConnectEngine, connectOffsets } from '../features/connect/index.ts';
import { connectApi } from '../features/connect-api/index.ts';
import type { Datasets } from '../features/datasets/index.ts';
import { registerEngines, runsJobs, type AllEngines, type Engines } from '../features/engines/index.ts';
import type { Health } from '../features/health/index.ts';
import { historyFeature, HistoryStore } from '../features/history/index.ts';
import { jarsFeature, JarStore } from '../features/jars/index.ts';
import { ENGINE_LOOP, jobHandlers, Jobs } from '../features/jobs/index.ts';
import { autoRestart, pauseAtMaxBadRows } from '../features/job-policies/index.ts';
import { Offsets } from '../features/offsets/index.ts';
import type { Resources } from '../features/resources/index.ts';
import type { Samples } from '../features/samples/index.ts';
import type { Schemas } from '../features/schemas/index.ts';
import type { Systems } from '../features/systems/index.ts';
import { FlinkEngine, flinkOffsets, transformsFeature } from '../features/transforms/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import type { Handler } from '../platform/http/handlers.ts';

interface Foundations {
  resources: Resources;
  systems: Systems;
  schemas: Schemas;
  health: Health;
  samples: Samples;
  datasets: Datasets;
}

export function wireJobs(
  platform: Platform,
  foundations: Foundations,
): { allEngines: AllEngines; engines: Engines; jobs: Jobs; connect: Connect; features: Feature[] } {
  const { resources, systems, schemas, health, samples } = foundations;
  const { allEngines, engines } = registerEngines(resources, (name) =>
    platform.loops.wake(ENGINE_LOOP, name),
  );
  const history = new HistoryStore(platform.db);
  const jars = new JarStore(platform.db);
  const type = new ConnectEngine(platform, systems, health);
  const flink = new FlinkEngine(platform, { systems, schemas, jars });
  const jobEngines = { connect: type, flink };
  const jobs = new Jobs(platform, { ...foundations, engines, history, jobEngines });
  const connect = new Connect({ type, engines, jobs, systems, health });

  const testEngine: Handler<'engines.test'> = async ({ params, signal }) => {
    const { spec } = await allEngines.get(params.name);
    if (runsJobs(spec)) return jobEngines[spec.type].test(spec, signal);
    const detail = "It runs on each runner's host, so there is no connection to test.";
    return { passed: true, checks: [{ name: 'connection', passed: true, detail, hint: null }] };
  };
  const features = [
    historyFeature(platform, history),
    jobs.feature(),
    { handlers: { ...jobHandlers(jobs, samples), 'engines.test': testEngine } },
    connect.feature(),
    transformsFeature(flink, engines),
    jarsFeature(jars, () => flink.jarUses(jobs)),
    new Offsets(jobs, systems, {
      connect: connectOffsets(connect),
      flink: flinkOffsets(flink, jobs),
    }).feature(),
    autoRestart(platform, jobs),
    connectApi(platform, { engines, jobs, connect, type }),
  ];
  pauseAtMaxBadRows(jobs);

  return { allEngines, engines, jobs, connect, features };
}
