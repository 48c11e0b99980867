import { ConnectClient, MetricsAgent } from '../../adapters/connect/index.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import { HeddleError } from '../../platform/errors.ts';
import { kafkaSystemOf } from '../engines/index.ts';
import { testConnection } from '../health/index.ts';
import type { Systems } from '../systems/index.ts';
import { agentUrls } from './counting/counter-reader.ts';

export function testConnect(
  engine: EngineSpec,
  systems: Systems,
  signal: AbortSignal,
): Promise<ConnectionTest> {
  const client = new ConnectClient(engine.config);
  const { metricsUrls = [], metricsAuth } = engine.config;
  return testConnection({
    connect: async () => {
      const [{ version }, names] = await Promise.all([client.about(signal), client.names(signal)]);
      return `Connect ${version} answers, with ${names.length} connectors.`;
    },
    kafka: async () => {
      const system = await kafkaSystemOf(systems, engine);
      const [about, { clusterId }] = await Promise.all([
        client.about(signal),
        systems.clusterOf(system).metadata([]),
      ]);
      if (about.kafka_cluster_id === clusterId)
        return `The workers use the cluster of the system "${system.name}".`;
      throw new HeddleError(
        'conflict',
        `The workers use the cluster ${about.kafka_cluster_id}, and the system "${system.name}" is ${clusterId}.`,
        { hint: "Name the workers' cluster in the engine's config.system." },
      );
    },
    counters: async () => {
      if (metricsUrls.length === 0) return 'There is no metrics URL, so rows are counted from offsets.';
      const tasks = Object.values(await client.expanded(signal)).flatMap(({ status }) => status?.tasks ?? []);
      const workers = tasks.flatMap(({ worker_id }) => worker_id ?? []);
      const urls = agentUrls(metricsUrls, workers);
      await Promise.all(urls.map((url) => new MetricsAgent({ ...metricsAuth, url }).read(signal)));
      return urls.length > 0
        ? 'Every metrics URL answers.'
        : 'No worker runs a task, so there is no host to try.';
    },
  });
}
