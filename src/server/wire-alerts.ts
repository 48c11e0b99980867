import { Alerts } from '../features/alerts/index.ts';
import type { Catalog } from '../features/catalog/index.ts';
import { systemOf, type Engines } from '../features/engines/index.ts';
import type { Health } from '../features/health/index.ts';
import type { Jobs } from '../features/jobs/index.ts';
import type { Landing } from '../features/landing/index.ts';
import type { PipelineTables } from '../features/pipeline-tables/index.ts';
import type { Resources } from '../features/resources/index.ts';
import type { Samples } from '../features/samples/index.ts';
import type { Slots } from '../features/slots/index.ts';
import type { Systems } from '../features/systems/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import type { WiredTasks } from './wire-tasks.ts';

interface Watched {
  health: Health;
  samples: Samples;
  systems: Systems;
  catalog: Catalog;
  engines: Engines;
  jobs: Jobs;
  batch: WiredTasks;
  landing: Landing;
  tables: PipelineTables;
  slots: Slots;
}

export function wireAlerts(platform: Platform, resources: Resources, watched: Watched): Feature {
  const { health, samples, systems, catalog, engines, jobs, batch } = watched;
  return new Alerts(platform, resources, {
    sources: () => health.sources(),
    jobs: () => jobs.views(),
    tasks: () => batch.views(),
    slots: () => watched.slots.watched(),
    pipelineTables: () => watched.tables.all(),
    quarantines: () => watched.landing.quarantines(),
    engineSystems: async () =>
      new Map((await engines.all()).map(({ name, masked }) => [name, systemOf(masked)])),
    totalsAt: ({ id }, time) => samples.at(`job/${id}`, time),
    systems: () => systems.names(),
    cluster: (system) => catalog.freshSnapshot(system),
  }).feature();
}
