import { mkdir, rm, writeFile } from 'node:fs/promises';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { FlinkClient } from '../adapters/flink/index.ts';
import { FLINK, FLINK_KAFKA } from './bundles.ts';
import { run, type Watcher } from './commands.ts';
import { serverJvm, type JvmOptions, type Properties } from './java.ts';
import { fetchBundle } from './maven.ts';
import { freePort, HOST } from './ports.ts';
import { allOrNone, answers, launch, type ServerProcess } from './server-process.ts';

const SAVEPOINT_LIMIT_MS = 10_000;
const OPENED =
  'lang net io nio lang.reflect text time util util.concurrent util.concurrent.atomic util.concurrent.locks';
const JVM_ARGS = [
  // Every submission loads classes of its own, which are let go only under this pressure.
  '-XX:MaxMetaspaceSize=384m',
  '-Duser.timezone=UTC',
  ...[...OPENED.split(' ').map((name) => `java.${name}`), 'sun.nio.ch'].map(
    (name) => `--add-opens=java.base/${name}=ALL-UNNAMED`,
  ),
];

/** Flink's own start scripts would derive these. */
const TASK_MANAGER_MEMORY = {
  'framework.heap.size': '128m',
  'framework.off-heap.size': '128m',
  'task.heap.size': '640m',
  'task.off-heap.size': '0m',
  'network.min': '64m',
  'network.max': '64m',
  'managed.size': '256m',
  'jvm-metaspace.size': '384m',
  'jvm-overhead.min': '192m',
  'jvm-overhead.max': '192m',
};

export interface FlinkOptions extends Pick<JvmOptions, 'fastStart'>, Watcher {
  dir: string;
  /** The REST port, if it is free. */
  port?: number;
  /** False leaves the Kafka connector out, as Flink's distribution does. With it, jobs start sooner. */
  kafkaConnector?: boolean;
  settings?: Properties;
}

export interface Flink {
  url: string;
  jobManager: ServerProcess;
  taskManager: ServerProcess;
  stop(): Promise<void>;
}

async function settingsFor(dir: string, port: number): Promise<Properties> {
  return {
    'jobmanager.rpc.address': HOST,
    'jobmanager.bind-host': HOST,
    'jobmanager.rpc.port': await freePort(),
    'rest.address': HOST,
    'rest.bind-address': HOST,
    'rest.port': port,
    'taskmanager.host': HOST,
    'taskmanager.bind-host': HOST,
    'io.tmp.dirs': join(dir, 'tmp'),
    'web.tmpdir': join(dir, 'tmp'),
    'execution.checkpointing.dir': decodeURI(pathToFileURL(join(dir, 'checkpoints')).href),
    'taskmanager.numberOfTaskSlots': 8,
    'taskmanager.cpu.cores': 2,
    ...Object.fromEntries(
      Object.entries(TASK_MANAGER_MEMORY).map(([part, size]) => [`taskmanager.memory.${part}`, size]),
    ),
    // Each shuffle of a batch job would take a quarter of the network's memory.
    'taskmanager.network.sort-shuffle.min-buffers': 64,
    // Counts reach the JobManager with heartbeats, and Heddle through these two caches.
    'heartbeat.interval': '1s',
    'web.refresh-interval': '300ms',
    'metrics.fetcher.update-interval': '500ms',
    // A TaskManager that is up first would wait 10 s before it asks again.
    'cluster.registration.error-delay': '300ms',
  };
}

/** Starts a session cluster of a JobManager and one TaskManager. Checkpoints outlive it, and jobs and jars do not. */
export async function startFlink(options: FlinkOptions): Promise<Flink> {
  const { dir, kafkaConnector = true, fastStart } = options;
  const folders = [
    await fetchBundle(FLINK, options),
    ...(kafkaConnector ? [await fetchBundle(FLINK_KAFKA, options)] : []),
  ];
  const port = await freePort(options.port);
  const url = `http://${HOST}:${port}`;
  await rm(join(dir, 'tmp'), { recursive: true, force: true });
  await mkdir(join(dir, 'tmp'), { recursive: true });
  // JSON is YAML, with every path quoted.
  await writeFile(
    join(dir, 'config.yaml'),
    JSON.stringify({ ...(await settingsFor(dir, port)), ...options.settings }, null, 1),
  );

  const hasSlots = (): Promise<boolean> =>
    fetch(`${url}/overview`, { signal: AbortSignal.timeout(5000) })
      .then(async (response) => /"slots-total":[1-9]/.test(await response.text()))
      .catch(() => false);
  const start = async (
    name: string,
    mainClass: string,
    ready: () => Promise<boolean>,
  ): Promise<ServerProcess> => {
    const own = join(dir, name.toLowerCase());
    const jvm = await serverJvm(own, folders, { heapMb: 768, fastStart, jvmArgs: JVM_ARGS });
    const args = [...jvm, `org.apache.flink.runtime.${mainClass}`, '--configDir', dir];
    return launch({ name: `Flink's ${name}`, program: 'java', args, dir: own, ready }, {}, options);
  };
  const [jobManager, taskManager] = await allOrNone([
    start('JobManager', 'entrypoint.StandaloneSessionClusterEntrypoint', () => answers(`${url}/overview`)),
    start('TaskManager', 'taskexecutor.TaskManagerRunner', hasSlots),
  ]);
  async function stop(): Promise<void> {
    // Savepoints commit what the jobs have written, however long the cluster then stays down.
    const [client, signal] = [new FlinkClient({ url }), AbortSignal.timeout(SAVEPOINT_LIMIT_MS)];
    const running = (await client.jobs(signal).catch(() => [])).filter(({ state }) => state === 'RUNNING');
    const save = async ({ jid }: { jid: string }): Promise<void> => {
      const checkpoint = await client.checkpoint(jid, signal);
      // Beside the job's folder of checkpoints, which is where Heddle looks.
      if (checkpoint) await client.stop(jid, `${dirname(dirname(checkpoint.path))}/savepoints`, signal);
    };
    await Promise.allSettled(running.map(save));
    await Promise.all([jobManager.kill(), taskManager.kill()]);
  }
  return { url, jobManager, taskManager, stop };
}

/** Compiles one source file against this Flink and its Kafka connector. Gives the path of the jar, which is beside it. */
export async function compileJar(source: string): Promise<string> {
  const classPath = [await fetchBundle(FLINK), await fetchBundle(FLINK_KAFKA)].map((folder) =>
    join(folder, '*'),
  );
  const [cwd, jar] = [dirname(source), source.replace(/\.java$/, '.jar')];
  await run(
    'javac',
    ['-J-XX:TieredStopAtLevel=1', '-proc:none', '-cp', classPath.join(delimiter), '-d', 'classes', source],
    { cwd },
  );
  await run('jar', ['cf', jar, '-C', 'classes', '.'], { cwd });
  return jar;
}
