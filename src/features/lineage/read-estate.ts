import type { StorageSystem } from '../../adapters/storage/index.ts';
import type { Task } from '../../contract/batch/task.ts';
import { entityKind, OWN_TASK, type EntitySpec } from '../../contract/landing/entity.ts';
import { triggerKind, type TriggerSpec } from '../../contract/landing/trigger.ts';
import { zoneKind, type ZoneSpec } from '../../contract/landing/zone.ts';
import { DEFAULT_NAME, type SystemSpec } from '../../contract/systems.ts';
import type { Catalog } from '../catalog/index.ts';
import type { Datasets } from '../datasets/index.ts';
import type { Health } from '../health/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { PipelineTables } from '../pipeline-tables/index.ts';
import type { Pipelines } from '../pipelines/index.ts';
import type { Lookup } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import type { Cluster, Estate, Mover } from './estate.ts';
import { groupNode, jobNode, taskNode, topicNode } from './nodes.ts';
import { folderOf, isDatabase, tableOf, withSqlTables, withZones } from './task-datasets.ts';

export interface EstateParts {
  dataDir: string;
  lookup: Lookup;
  datasets: Datasets;
  systems: Systems;
  health: Health;
  catalog: Catalog;
  jobs: Jobs;
  pipelines: Pipelines;
  tables: PipelineTables;
  tasks(): Promise<Task[]>;
}

const UNRECORDED: Pick<Mover, 'reads' | 'writes' | 'pairs' | 'group'> = {
  reads: [],
  writes: [],
  group: null,
};

/** Two systems that lead to one cluster give it one set of nodes. */
async function readClusters({ systems, health, catalog }: EstateParts): Promise<Cluster[]> {
  const [all, statusOf] = await Promise.all([systems.clusters.all(), health.snapshot()]);
  const clusters = new Map<string, Cluster>();
  const defaultFirst = all.toSorted(
    (a, b) => Number(b.name === DEFAULT_NAME) - Number(a.name === DEFAULT_NAME),
  );
  for (const { name, masked } of defaultFirst) {
    const status = statusOf({ source: 'kafka', name });
    // Asking for a cluster that has never been read would wait for it.
    const snapshot = status.lastSuccess === null ? undefined : await catalog.snapshot(name);
    const key = snapshot?.cluster.clusterId ?? `system/${name}`;
    const advertised = snapshot?.cluster.brokers.map(({ host, port }) => `${host}:${port}`) ?? [];
    const up = status.up === true;
    const known = clusters.get(key);
    const cluster: Cluster = known ?? { systems: [], brokers: [], up, topics: new Map(), groups: [] };
    cluster.systems.push(name);
    cluster.brokers.push(...masked.config.brokers, ...advertised);
    clusters.set(key, cluster);
    if (known || !snapshot) continue;

    const sighting = { snapshot, up, location: `kafka://${cluster.brokers[0]}` };
    for (const [topic, document] of snapshot.topics)
      cluster.topics.set(topic, { node: topicNode(document, sighting), internal: document.internal });
    cluster.groups = [...snapshot.groups.values()].map((group) => ({
      node: groupNode(group, sighting),
      lags: new Map([...group.topics].map(([topic, { lag }]) => [topic, up ? lag : null])),
    }));
  }
  return [...clusters.values()];
}

/** The names of the zones that start each task. */
async function readStarters(lookup: Lookup): Promise<Map<string, string[]>> {
  const [entities, triggers] = await Promise.all([
    lookup.all<EntitySpec>(entityKind),
    lookup.all<TriggerSpec>(triggerKind),
  ]);
  const starters = new Map(entities.map(({ name, landingZone }) => [OWN_TASK + name, [landingZone]]));
  for (const { task, landingZone } of triggers)
    starters.set(task, [...(starters.get(task) ?? []), landingZone]);
  return starters;
}

async function readTables({ pipelines, tables }: EstateParts): Promise<Estate['tables']> {
  const [layouts, states] = await Promise.all([pipelines.layouts(), tables.all()]);
  const byTopic = new Map(states.flatMap((state) => state.tables.map((table) => [table.topic, table])));
  return layouts.flatMap(({ pipeline, target: { type, host, port, database, system }, tables: synced }) =>
    synced.flatMap(({ topic, target }) => {
      const name = [...(type === 'postgres' ? [database] : []), target.schema, target.name].join('.');
      const [dataset, table] = [{ namespace: `${type}://${host}:${port}`, name, system }, byTopic.get(topic)];
      return table ? { dataset, namespace: pipeline.common.namespace, table } : [];
    }),
  );
}

/** From stored state alone. */
export async function readEstate(parts: EstateParts): Promise<Estate> {
  const [recorded, jobs, tasks, stored, clusters, zoneSpecs, starters, tables] = await Promise.all([
    parts.datasets.all(),
    parts.jobs.views(),
    parts.tasks(),
    parts.systems.set.all(),
    readClusters(parts),
    parts.lookup.all<ZoneSpec>(zoneKind),
    readStarters(parts.lookup),
    readTables(parts),
  ]);
  const usages = new Map(recorded.map((usage) => [usage.id, usage]));
  const systems = new Map<string, SystemSpec>(stored.map(({ name, masked }) => [name, masked]));
  const zones = zoneSpecs.flatMap((zone) => {
    const system = systems.get(zone.system) as StorageSystem | undefined;
    return system ? { ...zone, folder: folderOf(zone, system, parts.dataDir) } : [];
  });

  const ofJobs = jobs.map((job): Mover => {
    const { reads, writes, pairs, group } = usages.get(job.id) ?? UNRECORDED;
    return { node: jobNode(job), reads, writes, pairs, group, deadLetterTopic: job.deadLetterTopic };
  });
  const ofTasks = tasks.map((task): Mover => {
    const own = zones.filter(({ name }) => starters.get(task.name)?.includes(name));
    const declared = { reads: Object.values(task.sourceList), writes: Object.values(task.targetList) };
    const { reads, writes } = withZones(withSqlTables(declared, task, systems), own);
    return { node: taskNode(task), reads, writes, group: null, deadLetterTopic: null };
  });
  return {
    movers: [...ofJobs, ...ofTasks],
    clusters,
    databases: [...systems.values()]
      .filter(isDatabase)
      .map((system) => ({ dataset: tableOf(system), namespace: system.namespace ?? null })),
    zones: zones.map(({ folder, namespace = null }) => ({ dataset: folder, namespace })),
    namespaces: new Map(stored.map(({ name, common }) => [name, common.namespace])),
    tables,
  };
}
