import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  allOrNone,
  startFlink,
  startKafka,
  startMongo,
  startPostgres,
  startRegistry,
  startWorker,
} from '../../src/stack/index.ts';
import { HeddleProcess } from '../support/heddle-process.ts';

/** Servers of the run's own, which it may kill. Their time-outs are short, so that each notices a death within the run. */
export async function startServers() {
  const dir = await mkdtemp(join(tmpdir(), 'heddle-chaos-'));
  await chmod(dir, 0o755);
  const kafkaStart = startKafka({ dir: join(dir, 'kafka') });
  const properties = { 'consumer.session.timeout.ms': 8000, 'producer.request.timeout.ms': 8000 };
  const workerStart = kafkaStart.then(({ brokers }) =>
    startWorker({ dir: join(dir, 'connect'), brokers, properties }),
  );
  const others = await allOrNone([
    kafkaStart,
    workerStart,
    startMongo({ dir: join(dir, 'mongo') }),
    startRegistry({ dir: join(dir, 'registry') }),
    startFlink({ dir: join(dir, 'flink'), settings: { 'heartbeat.timeout': '8s' } }),
    startPostgres({ dir: join(dir, 'postgres') }),
  ]);
  const [kafka, worker, mongo, registry, flink, postgres] = others;
  const heddles = ['first', 'second'].map(
    (name) =>
      new HeddleProcess({
        HEDDLE_PORT: '0',
        HEDDLE_RUNNER_NAME: name,
        HEDDLE_RUNNERS: '2',
        HEDDLE_POLL_SECONDS: '2',
        HEDDLE_SECRET_KEY: 'the key of the tests',
        HEDDLE_DATA_DIR: join(dir, name),
        HEDDLE_MONGO_URL: mongo.url,
        HEDDLE_KAFKA_BROKERS: kafka.brokers.join(),
        HEDDLE_REGISTRY_URL: registry.url,
        HEDDLE_CONNECT_URL: worker.url,
        HEDDLE_CONNECT_METRICS_URLS: worker.jolokiaUrl,
        HEDDLE_FLINK_URL: flink.url,
      }),
  );
  for (const heddle of heddles) await heddle.start();
  const { jobManager, taskManager } = flink;
  const victims = {
    Heddle: heddles,
    MongoDB: [mongo],
    broker: kafka.nodes,
    worker: [worker],
    JobManager: [jobManager],
    TaskManager: [taskManager],
    registry: [registry],
  };
  return {
    dir,
    brokers: kafka.brokers,
    postgres: postgres.address,
    mongoUrl: mongo.url,
    heddles,
    victims,
    async stop({ keepFiles }: { keepFiles: boolean }) {
      await Promise.all(Object.values(victims).flatMap((group) => group.map((server) => server.kill())));
      await postgres.stop();
      if (!keepFiles) await rm(dir, { recursive: true });
    },
  };
}

export type Servers = Awaited<ReturnType<typeof startServers>>;
