import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  allOrNone,
  checkPrerequisites,
  fetchBundle,
  freePort,
  startMysql,
  startPostgres,
  startStack,
} from '../../src/stack/index.ts';
import type { TestStack } from '../support/stack.ts';
import { EXPORTERS, JMX_EXPORTER, stackFolders, type RunningStack } from './running-stack.ts';

const exporterFile = (name: string) => join(EXPORTERS, name);
const portOf = (address?: string) => (address ? Number(/:(\d+)/.exec(address)?.[1]) : undefined);

/**
 * The stack of `heddle dev` in a temporary folder, with PostgreSQL, MySQL and two JMX exporters added.
 * It takes the ports of `previous` where they are free.
 */
export async function startNativeStack(
  previous?: TestStack,
): Promise<RunningStack & { pids: (number | undefined)[] }> {
  const progress = (message: string) => console.error(message);
  await checkPrerequisites();
  const exporter = join(await fetchBundle(JMX_EXPORTER, { progress }), 'jmx_prometheus_javaagent.jar');
  const plain = `127.0.0.1:${await freePort(portOf(previous?.jmxExporterUrl))}`;
  const strimzi = `127.0.0.1:${await freePort(portOf(previous?.strimziExporterUrl))}`;
  const launcher = [
    exporterFile('WithExporters.java'),
    exporter,
    `${plain}:${exporterFile('default.yaml')}`,
    `${strimzi}:${exporterFile('strimzi.yaml')}`,
  ];

  const { dir, filesDir } = await stackFolders();
  const [postgres, mysql, local] = await allOrNone([
    startPostgres({ dir: join(dir, 'postgres'), port: previous?.postgres.port, progress }),
    startMysql({ dir: join(dir, 'mysql'), port: previous?.mysql.port, progress }),
    startStack({
      dir,
      progress,
      mongo: { port: portOf(previous?.mongoUrl) },
      registry: { port: portOf(previous?.registryUrl) },
      flink: { port: portOf(previous?.flinkUrl) },
      kafka: { heapMb: 1536, port: portOf(previous?.kafkaBrokers[0]) },
      worker: {
        heapMb: 1024,
        launcher,
        port: portOf(previous?.connectUrl),
        jolokiaPort: portOf(previous?.jolokiaUrl),
      },
    }),
  ]);
  const servers = [
    local.worker,
    local.registry,
    local.mongo,
    local.flink.jobManager,
    local.flink.taskManager,
    ...local.kafka.nodes,
    mysql,
  ];

  return {
    addresses: {
      mongoUrl: local.mongo.url,
      kafkaBrokers: local.kafka.brokers,
      connectUrl: local.worker.url,
      jolokiaUrl: local.worker.jolokiaUrl,
      jmxExporterUrl: `http://${plain}/metrics`,
      strimziExporterUrl: `http://${strimzi}/metrics`,
      registryUrl: local.registry.url,
      flinkUrl: local.flink.url,
      postgres: postgres.address,
      mysql: mysql.address,
      filesDir,
    },
    pids: [...servers, postgres].map((server) => server.pid),
    async stop() {
      await Promise.all([...servers.map((server) => server.kill()), postgres.stop()]);
      await rm(dir, { recursive: true });
    },
  };
}
