import { join } from 'node:path';
import { CONNECT_PLUGINS, FLINK, FLINK_KAFKA, JOLOKIA, KAFKA, REGISTRY_2 } from './bundles.ts';
import type { Watcher } from './commands.ts';
import { findOrFetch } from './conda.ts';
import { startWorker, type ConnectWorker, type WorkerOptions } from './connect.ts';
import { startFlink, type Flink } from './flink.ts';
import { startKafka, type KafkaCluster, type KafkaOptions } from './kafka.ts';
import { fetchBundle } from './maven.ts';
import { MONGOD, startMongo, type Mongo } from './mongo.ts';
import { checkPrerequisites } from './prerequisites.ts';
import { startRegistry, type Registry } from './registry.ts';
import { allOrNone } from './server-process.ts';

export interface StackOptions extends Watcher {
  /** Holds every server's data and log. */
  dir: string;
  mongo?: { port?: number };
  registry?: { port?: number };
  flink?: { port?: number };
  kafka?: Omit<KafkaOptions, 'dir'>;
  worker?: Omit<WorkerOptions, 'dir' | 'brokers'>;
}

export interface LocalStack {
  mongo: Mongo;
  kafka: KafkaCluster;
  worker: ConnectWorker;
  registry: Registry;
  flink: Flink;
  stop(): Promise<void>;
}

export async function fetchBundles(watcher: Watcher): Promise<void> {
  for (const bundle of [KAFKA, JOLOKIA, REGISTRY_2, FLINK, FLINK_KAFKA, ...CONNECT_PLUGINS])
    await fetchBundle(bundle, watcher);
}

/** Fetches what is not cached, then starts MongoDB, Kafka, the registry, a worker and Flink. A failure leaves none running. */
export async function startStack({ dir, progress, signal, ...options }: StackOptions): Promise<LocalStack> {
  const watcher = { progress, signal };
  await checkPrerequisites();
  const downloads = [findOrFetch(MONGOD, watcher), fetchBundles(watcher)];
  await Promise.allSettled(downloads);
  await Promise.all(downloads);

  progress?.('Starting MongoDB, Kafka, Kafka Connect, the schema registry and Flink');
  const kafkaStart = startKafka({ ...watcher, ...options.kafka, dir: join(dir, 'kafka') });
  const workerStart = kafkaStart.then(({ brokers }) =>
    startWorker({ ...watcher, ...options.worker, brokers, dir: join(dir, 'connect') }),
  );
  const [mongo, registry, kafka, worker, flink] = await allOrNone([
    startMongo({ ...watcher, ...options.mongo, dir: join(dir, 'mongodb') }),
    startRegistry({ ...watcher, ...options.registry, dir: join(dir, 'registry') }),
    kafkaStart,
    workerStart,
    startFlink({ ...watcher, ...options.flink, dir: join(dir, 'flink') }),
  ]);
  async function stop(): Promise<void> {
    // The engines go first: they need the others to flush their tasks and commit their offsets.
    await Promise.all([worker.stop(), flink.stop()]);
    await Promise.all([kafka.stop(), registry.stop(), mongo.stop()]);
  }
  return { mongo, kafka, worker, registry, flink, stop };
}
