import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Watcher } from './commands.ts';
import { kafkaJvm, runKafkaTool, writeProperties, type JvmOptions, type Properties } from './java.ts';
import { freePort, HOST } from './ports.ts';
import { allOrNone, launch, type ServerProcess } from './server-process.ts';

type SecurityProtocol = 'PLAINTEXT' | 'SSL' | 'SASL_PLAINTEXT' | 'SASL_SSL';

export interface KafkaOptions<Listener extends string = never> extends JvmOptions, Watcher {
  dir: string;
  brokers?: number;
  /** The first broker's plain-text port, if it is free. */
  port?: number;
  /** Listeners beside the plain-text one, by name. Each gets a free port on every broker. */
  listeners?: Record<Listener, SecurityProtocol>;
  properties?: Properties;
  /** More arguments for `kafka-storage format`, such as `--add-scram`. */
  formatArgs?: string[];
}

export interface KafkaCluster<Listener extends string = never> {
  /** The plain-text `host:port` of each broker. */
  brokers: string[];
  listeners: Record<Listener, string[]>;
  /** `nodes[0]` has node id 1. Every node is a broker and a controller. */
  nodes: ServerProcess[];
  stop(): Promise<void>;
}

/** Replication that suits the cluster's size, and small internal topics and indexes. */
function smallCluster(brokers: number): Properties {
  const replicas = Math.min(brokers, 3);
  return {
    'offsets.topic.replication.factor': replicas,
    'offsets.topic.num.partitions': 4,
    'transaction.state.log.replication.factor': replicas,
    'transaction.state.log.min.isr': 1,
    'transaction.state.log.num.partitions': 4,
    'share.coordinator.state.topic.replication.factor': replicas,
    'share.coordinator.state.topic.min.isr': 1,
    'group.initial.rebalance.delay.ms': 0,
    'log.index.size.max.bytes': 65_536,
    'log.cleaner.dedupe.buffer.size': 16 * 1024 * 1024,
    // The last controller to stop has no quorum to hand its partitions to, and would wait for one.
    'controlled.shutdown.enable': brokers === 1,
  };
}

/** Starts a KRaft cluster. Started again in the same `dir`, it keeps its data, even on other ports. */
export async function startKafka<Listener extends string = never>(
  options: KafkaOptions<Listener>,
): Promise<KafkaCluster<Listener>> {
  const { brokers: count = 1, formatArgs = [], signal } = options;
  const protocols = Object.entries({ PLAINTEXT: 'PLAINTEXT', CONTROLLER: 'PLAINTEXT', ...options.listeners });
  const addresses: Record<string, string[]> = {};
  for (const [listener] of protocols) {
    const preferred = (index: number): number | undefined =>
      listener === 'PLAINTEXT' && index === 0 ? options.port : undefined;
    const ports = await Promise.all(Array.from({ length: count }, (_, index) => freePort(preferred(index))));
    addresses[listener] = ports.map((port) => `${HOST}:${port}`);
  }
  const { PLAINTEXT: brokers = [], CONTROLLER: controllers = [], ...listeners } = addresses;
  const clusterId = randomBytes(16).toString('base64url');

  async function startNode(index: number): Promise<ServerProcess> {
    const dir = join(options.dir, `broker-${index + 1}`);
    const jvm = await kafkaJvm(dir, options);
    const config = await writeProperties(join(dir, 'server.properties'), {
      'process.roles': 'broker,controller',
      'node.id': index + 1,
      // A static quorum, because a dynamic one stores its ports in the log.
      'controller.quorum.voters': controllers.map((address, voter) => `${voter + 1}@${address}`).join(),
      'controller.listener.names': 'CONTROLLER',
      'inter.broker.listener.name': 'PLAINTEXT',
      listeners: protocols.map(([name]) => `${name}://${addresses[name]?.[index]}`).join(),
      'listener.security.protocol.map': protocols.map((entry) => entry.join(':')).join(),
      'log.dirs': join(dir, 'data'),
      ...smallCluster(count),
      ...options.properties,
    });
    if (!existsSync(join(dir, 'data/meta.properties'))) {
      const format = ['format', `--cluster-id=${clusterId}`, '--config', config, ...formatArgs];
      await runKafkaTool('kafka.tools.StorageTool', format, { signal });
    }
    return launch(
      {
        name: count === 1 ? 'Kafka' : `Kafka broker ${index + 1}`,
        program: 'java',
        args: [...jvm, 'kafka.Kafka', config],
        dir,
        ready: (log) => log().includes('Kafka Server started'),
      },
      {},
      options,
    );
  }

  const nodes = await allOrNone(brokers.map((_, index) => startNode(index)));
  return {
    brokers,
    listeners: listeners as Record<Listener, string[]>,
    nodes,
    async stop() {
      await Promise.all(nodes.map((node) => node.stop()));
    },
  };
}
