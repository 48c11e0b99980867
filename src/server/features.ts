import { openApiDocument } from '../contract/openapi.ts';
import { operations } from '../contract/operations.ts';
import { Audit } from '../features/audit/index.ts';
import { Catalog } from '../features/catalog/index.ts';
import { Datasets } from '../features/datasets/index.ts';
import { DeadLetters } from '../features/dead-letters/index.ts';
import { groupsFeature } from '../features/groups/index.ts';
import { Health } from '../features/health/index.ts';
import { HistoryStore } from '../features/history/index.ts';
import { landingFeature } from '../features/landing/index.ts';
import { LineageGraph } from '../features/lineage/index.ts';
import { driverOf } from '../features/loads/index.ts';
import { openLineageFeature } from '../features/open-lineage/index.ts';
import { overviewFeature } from '../features/overview/index.ts';
import { Records } from '../features/records/index.ts';
import { RejectedRows } from '../features/rejected-rows/index.ts';
import { Resources } from '../features/resources/index.ts';
import { Samples } from '../features/samples/index.ts';
import { Schemas, type TopicFacts } from '../features/schemas/index.ts';
import { signInFeature } from '../features/sign-in/index.ts';
import { Systems } from '../features/systems/index.ts';
import { Templates } from '../features/templates/index.ts';
import { topicsFeature } from '../features/topics/index.ts';
import { upkeepFeature } from '../features/upkeep/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import { packageVersion } from '../platform/package-files.ts';
import { declaredBySettings } from './declared.ts';
import { wireAccess } from './wire-access.ts';
import { wireAlerts } from './wire-alerts.ts';
import { wireJobs } from './wire-jobs.ts';
import { wireLoads } from './wire-loads.ts';
import { wirePipelines } from './wire-pipelines.ts';
import { wireTasks, type WiredTasks } from './wire-tasks.ts';

function about({ config }: Platform): Feature {
  const version = packageVersion();
  return {
    handlers: {
      'server.openapi': () => openApiDocument(operations, version, config.basePath),
    },
  };
}

/** The one place where features are made and given to each other. */
export function wireFeatures(platform: Platform): { features: Feature[]; health: Health; batch: WiredTasks } {
  const resources = new Resources(platform);
  const health = new Health(platform);
  const samples = new Samples(platform);
  const datasets = new Datasets(platform.db);
  const templates = new Templates(resources);
  const systems = new Systems(platform, resources);
  const topics: TopicFacts = {
    liveTopics: (system) => catalog.liveTopics(system),
    groupsOf: (system, names) => catalog.groupsOf(system, names),
  };
  const schemas = new Schemas(platform, { systems, health, datasets, topics });
  const records = new Records(systems, schemas);
  const catalog = new Catalog(platform, { systems, health, samples, datasets, schemas });

  const wired = wireJobs(platform, { resources, systems, schemas, health, samples, datasets });
  const { engines, jobs, connect } = wired;
  const deadLetters = new DeadLetters(platform, { jobs, records, systems });
  const rejectedRows = new RejectedRows(platform, { jobs, connect, engines, deadLetters });
  const base = { resources, templates, health, samples, datasets, systems, schemas, records, catalog };
  const streams = { ...base, engines, jobs, connect, deadLetters, rejectedRows };
  const { features: syncFeatures, ...sync } = wirePipelines(platform, streams);

  const loading = wireLoads(platform, { systems, schemas, pipelines: sync.pipelines });
  const batch = wireTasks(platform, { resources, templates, systems, datasets }, loading);
  const landing = landingFeature(platform, { resources, templates, systems, ...batch });

  const all = { ...streams, ...sync, batch, landing };
  const lineage = new LineageGraph({
    ...all,
    dataDir: platform.config.dataDir,
    lookup: resources.lookup,
    tasks: () => batch.views(),
  });
  const audit = new Audit(platform, resources);

  const features = [
    about(platform),
    health.feature(),
    samples.feature(),
    templates.feature(),
    systems.feature((system, signal) => driverOf(loading.drivers, system).test!(system, signal)),
    ...wired.features,
    schemas.feature(),
    records.feature(),
    catalog.feature(),
    topicsFeature(platform, { catalog, systems, schemas }),
    groupsFeature(catalog, systems),
    deadLetters.feature(),
    rejectedRows.feature(),
    ...syncFeatures,
    overviewFeature(platform, all),
    lineage.feature(),
    openLineageFeature(platform, new HistoryStore(platform.db)),
    // Guards run in this order: the audit sees what sign-in and access refuse, and its recorder what they let by.
    audit.feature(),
    signInFeature(platform, (identity, peer) => audit.signedIn(identity, peer)),
    ...wireAccess(platform, all),
    upkeepFeature(platform),
    loading.feature,
    ...batch.features,
    landing,
    wireAlerts(platform, resources, all),
    declaredBySettings(platform, systems, wired.allEngines),
    audit.recorder(),
  ];
  // Its routes are those of the kinds that the others have registered.
  return { features: [resources.feature(), ...features], health, batch };
}
