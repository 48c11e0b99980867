import { openApiDocument } from '../contract/openapi.ts';
import { operations } from '../contract/operations.ts';
import { Catalog } from '../features/catalog/index.ts';
import { Datasets } from '../features/datasets/index.ts';
import { DeadLetters } from '../features/dead-letters/index.ts';
import { groupsFeature } from '../features/groups/index.ts';
import { Health } from '../features/health/index.ts';
import { landingFeature } from '../features/landing/index.ts';
import { driverOf } from '../features/loads/index.ts';
import { Records } from '../features/records/index.ts';
import { RejectedRows } from '../features/rejected-rows/index.ts';
import { Resources } from '../features/resources/index.ts';
import { Samples } from '../features/samples/index.ts';
import { Schemas, type TopicFacts } from '../features/schemas/index.ts';
import { Systems } from '../features/systems/index.ts';
import { Templates } from '../features/templates/index.ts';
import { topicsFeature } from '../features/topics/index.ts';
import type { Feature, Platform } from '../platform/feature.ts';
import { packageVersion } from '../platform/package-files.ts';
import { declaredBySettings } from './declared.ts';
import { wireAlerts } from './wire-alerts.ts';
import { wireJobs } from './wire-jobs.ts';
import { wireLoads } from './wire-loads.ts';
import { wireSyncDatabases } from './wire-sync-databases.ts';
import { wirePipelineChecks } from './wire-pipeline-checks.ts';
import { wirePipelines } from './wire-pipelines.ts';
import { wirePipelineTables } from './wire-pipeline-tables.ts';
import { wireTableMappings } from './wire-table-mappings.ts';
import { wireLineage } from './wire-lineage.ts';
import { wireSignIn } from './wire-sign-in.ts';
import { wireAccess } from './wire-access.ts';
import { wireUpkeep } from './wire-upkeep.ts';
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

  const syncDatabases = wireSyncDatabases(platform, streams);
  const pipelines = wirePipelines(platform, { ...streams, syncDatabases });
  const pipelineTables = wirePipelineTables(platform, { ...streams, syncDatabases, pipelines });
  const pipelineChecks = wirePipelineChecks(platform, {
    ...streams,
    syncDatabases,
    pipelines,
    pipelineTables,
  });
  const tableMappings = wireTableMappings(platform, { ...streams, pipelines });
  const sync = { syncDatabases, pipelines, pipelineTables, pipelineChecks, tableMappings };

  const loading = wireLoads(platform, { systems, schemas, ...sync });
  const batch = wireTasks(platform, { resources, templates, systems, datasets }, loading);
  const landing = landingFeature(platform, { resources, templates, systems, ...batch });
  const all = { ...streams, ...sync, batch, landing };
  const lineage = wireLineage(platform, all);
  const signIn = wireSignIn(platform, all);
  const access = wireAccess(platform, { ...all, lineage, signIn });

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
    ...[...Object.values(sync), lineage, signIn, access].flatMap((part) => part.features),
    ...wireUpkeep(platform, all).features,
    ...batch.features,
    landing,
    wireAlerts(platform, resources, all),
    declaredBySettings(platform, systems, wired.allEngines),
    signIn.recorder,
  ];
  // Its routes are those of the kinds that the others have registered.
  return { features: [resources.feature(), ...features], health, batch };
}
