import { chmod, mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  checkPrerequisites,
  fetchBundle,
  freePort,
  startPostgres,
  startStack,
} from '../../src/stack/index.ts';
import type { TestStack } from '../support/stack.ts';

export interface RunningStack {
  addresses: TestStack;
  stop(): Promise<void>;
}

const JMX_EXPORTER = {
  name: 'jmx-exporter',
  artifacts: ['io.prometheus.jmx:jmx_prometheus_javaagent:1.0.1'],
};

const exporterFile = (name: string) => join(import.meta.dirname, 'exporters', name);

/** The stack of `heddle dev` in a temporary folder, with PostgreSQL and two JMX exporters added. */
export async function startNativeStack(): Promise<RunningStack & { pids: (number | undefined)[] }> {
  const progress = (message: string) => console.error(message);
  await checkPrerequisites();
  const exporter = join(await fetchBundle(JMX_EXPORTER, { progress }), 'jmx_prometheus_javaagent.jar');
  const plain = `127.0.0.1:${await freePort()}`;
  const strimzi = `127.0.0.1:${await freePort()}`;
  const launcher = [
    exporterFile('WithExporters.java'),
    exporter,
    `${plain}:${exporterFile('default.yaml')}`,
    `${strimzi}:${exporterFile('strimzi.yaml')}`,
  ];

  const dir = await mkdtemp(join(tmpdir(), 'heddle-stack-'));
  await chmod(dir, 0o711);
  const filesDir = join(dir, 'files');
  await mkdir(filesDir);
  const postgres = await startPostgres({ dir: join(dir, 'postgres'), progress });
  const local = await startStack({
    dir,
    progress,
    kafka: { heapMb: 1536 },
    worker: { heapMb: 1024, launcher },
  }).catch(async (error: unknown) => {
    await postgres.stop();
    throw error;
  });
  const servers = [local.worker, local.registry, local.mongo, ...local.kafka.nodes];

  return {
    addresses: {
      mongoUrl: local.mongo.url,
      kafkaBrokers: local.kafka.brokers,
      connectUrl: local.worker.url,
      jolokiaUrl: local.worker.jolokiaUrl,
      jmxExporterUrl: `http://${plain}/metrics`,
      strimziExporterUrl: `http://${strimzi}/metrics`,
      registryUrl: local.registry.url,
      postgres: postgres.address,
      filesDir,
    },
    pids: [...servers, postgres].map((server) => server.pid),
    async stop() {
      await Promise.all([...servers.map((server) => server.kill()), postgres.stop()]);
      await rm(dir, { recursive: true });
    },
  };
}
