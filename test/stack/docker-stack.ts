import { cp, rm } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { DockerComposeEnvironment, Wait } from 'testcontainers';
import { fetchBundle, run } from '../../src/stack/index.ts';
import type { TestStack } from '../support/stack.ts';
import { EXPORTERS, JMX_EXPORTER, stackFolders, type RunningStack } from './running-stack.ts';

const ROOT = join(import.meta.dirname, '../..');

export const COMPOSE_FILES = ['docker-compose.yml', 'test/stack/compose.override.yml'];

export const DOCKER_ADDRESSES: Omit<TestStack, 'filesDir'> = {
  mongoUrl: 'mongodb://127.0.0.1:27017',
  kafkaBrokers: ['127.0.0.1:9092'],
  connectUrl: 'http://127.0.0.1:8083',
  jolokiaUrl: 'http://127.0.0.1:8778/jolokia',
  jmxExporterUrl: 'http://127.0.0.1:9404/metrics',
  strimziExporterUrl: 'http://127.0.0.1:9405/metrics',
  registryUrl: 'http://127.0.0.1:8081/apis/ccompat/v7',
  flinkUrl: 'http://127.0.0.1:8090',
  postgres: { host: '127.0.0.1', port: 15_432, user: 'postgres', password: 'local-only' },
  mysql: { host: '127.0.0.1', port: 13_306, user: 'root', password: 'local-only' },
};

export function composeVariables(dir: string) {
  const { uid, gid } = userInfo();
  // Compose demands Heddle's settings even though the tests start their own Heddle.
  return { TEST_DIR: dir, TEST_USER: `${uid}:${gid}`, HEDDLE_ADMIN_TOKEN: '-', HEDDLE_SECRET_KEY: '-' };
}

/** The servers of docker-compose.yml, with PostgreSQL, MySQL and two JMX exporters added. */
export async function startDockerStack(): Promise<RunningStack> {
  const { dir, filesDir } = await stackFolders();
  const exporters = join(dir, 'exporters');
  for (const from of [EXPORTERS, await fetchBundle(JMX_EXPORTER)]) {
    await cp(from, exporters, { recursive: true });
  }
  // Kafka's image has no compiler.
  await run('javac', ['--release', '17', 'WithExporters.java'], { cwd: exporters });

  const containers = await new DockerComposeEnvironment(ROOT, COMPOSE_FILES)
    .withEnvironment(composeVariables(dir))
    .withBuild()
    .withDefaultWaitStrategy(Wait.forHealthCheck())
    // It only holds the network, so there is nothing to wait for.
    .withWaitStrategy('network-1', Wait.forAll([]))
    .withWaitStrategy('flink-tasks-1', Wait.forLogMessage(/Successful registration at resource manager/))
    .withStartupTimeout(180_000)
    .up(['mongodb', 'registry', 'connect', 'postgres', 'mysql', 'flink', 'flink-tasks']);
  return {
    addresses: { ...DOCKER_ADDRESSES, filesDir },
    async stop() {
      await containers.down({ removeVolumes: true });
      await rm(dir, { recursive: true });
    },
  };
}
