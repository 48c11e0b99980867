import { mkdir, rm, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { CONNECT_PLUGINS, JOLOKIA } from './bundles.ts';
import type { Watcher } from './commands.ts';
import { kafkaJvm, writeProperties, type JvmOptions, type Properties } from './java.ts';
import { fetchBundle } from './maven.ts';
import { freePort, HOST } from './ports.ts';
import { answers, launch, type ServerProcess } from './server-process.ts';

export interface WorkerOptions extends JvmOptions, Watcher {
  dir: string;
  brokers: string[];
  /** Workers with the same group on the same brokers form one cluster. Its storage topics are named after it. */
  group?: string;
  /** The REST port, if it is free. */
  port?: number;
  jolokiaPort?: number;
  properties?: Properties;
  /** A Java program, with its arguments, that is given the worker's main class and runs it. */
  launcher?: string[];
}

export type ConnectWorker = ServerProcess & { url: string; jolokiaUrl: string };

/** Connect gives each entry of a `plugin.path` folder its own class loader, so the bundles are linked into one. */
async function linkPlugins(folder: string, watcher: Watcher): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder);
  for (const plugin of CONNECT_PLUGINS) {
    await symlink(await fetchBundle(plugin, watcher), join(folder, plugin.name));
  }
  return folder;
}

/** Starts a distributed worker with Jolokia and every plugin that `connectors/` describes. */
export async function startWorker(options: WorkerOptions): Promise<ConnectWorker> {
  const { dir, brokers, group = 'connect', launcher = [] } = options;
  const jvm = await kafkaJvm(dir, { heapMb: 768, ...options });
  const jolokia = join(await fetchBundle(JOLOKIA, options), 'jolokia-agent-jvm-javaagent.jar');
  const plugins = await linkPlugins(join(dir, 'plugins'), options);
  const url = `http://${HOST}:${await freePort(options.port)}`;
  const jolokiaPort = await freePort(options.jolokiaPort);
  const jolokiaUrl = `http://${HOST}:${jolokiaPort}/jolokia`;

  const config = await writeProperties(join(dir, 'worker.properties'), {
    'bootstrap.servers': brokers.join(),
    'group.id': group,
    listeners: url,
    'key.converter': 'org.apache.kafka.connect.storage.StringConverter',
    'value.converter': 'org.apache.kafka.connect.storage.StringConverter',
    'config.storage.topic': `${group}-configs`,
    'config.storage.replication.factor': 1,
    'offset.storage.topic': `${group}-offsets`,
    'offset.storage.replication.factor': 1,
    'offset.storage.partitions': 1,
    'status.storage.topic': `${group}-status`,
    'status.storage.replication.factor': 1,
    'status.storage.partitions': 1,
    'offset.flush.interval.ms': 1000,
    // By default the tasks of a worker that has left stay unassigned for five minutes.
    'scheduled.rebalance.max.delay.ms': 0,
    'plugin.path': plugins,
    'plugin.discovery': 'service_load',
    ...options.properties,
  });
  const agent = `-javaagent:${jolokia}=port=${jolokiaPort},host=${HOST},discoveryEnabled=false`;
  return launch(
    {
      name: 'Kafka Connect',
      program: 'java',
      args: [agent, ...jvm, ...launcher, 'org.apache.kafka.connect.cli.ConnectDistributed', config],
      dir,
      ready: async () => (await answers(`${url}/health`)) && answers(`${jolokiaUrl}/version`),
    },
    { url, jolokiaUrl },
    options,
  );
}
