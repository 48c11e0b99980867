import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { escapeValue } from 'properties-file/escape';
import { KAFKA } from './bundles.ts';
import { findInstalled, run, type Watcher } from './commands.ts';
import { fetchProgram } from './conda.ts';
import { fetchBundle } from './maven.ts';

const FAST_START = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC'];

const LOGGING: Properties = {
  'appender.out.type': 'Console',
  'appender.out.name': 'out',
  'appender.out.layout.type': 'PatternLayout',
  'appender.out.layout.pattern': '[%d] %p %X{connector.context}%m (%c)%n',
  'rootLogger.level': 'WARN',
  'rootLogger.appenderRef.out.ref': 'out',
  // Flink's Kafka sink warns of a name collision at every checkpoint.
  'logger.metrics.name': 'org.apache.flink.metrics',
  'logger.metrics.level': 'ERROR',
  'logger.started.name': 'kafka.server.KafkaRaftServer',
  'logger.started.level': 'INFO',
};

export type Properties = Record<string, string | number | boolean>;

export interface JvmOptions {
  heapMb?: number;
  /** Trades peak speed for a quick start. On by default; benchmarks switch it off. */
  fastStart?: boolean;
  jvmArgs?: string[];
}

export function jvmFlags({ heapMb = 512, fastStart = true, jvmArgs = [] }: JvmOptions): string[] {
  return [`-Xmx${heapMb}m`, '-Djava.net.preferIPv4Stack=true', ...(fastStart ? FAST_START : []), ...jvmArgs];
}

/** The major version, or 0 if the program does not run or is older than Java 9. */
export async function javaVersion(java: string): Promise<number> {
  const banner = await run(java, ['--version']).catch(() => '');
  return Number(/^\S+ (\d+)/m.exec(banner)?.[1] ?? 0);
}

/** An installed Java of at least this version, or else conda-forge's. */
export async function javaAtLeast(version: number, watcher?: Watcher): Promise<string> {
  for (const java of findInstalled('java', '/usr/lib/jvm')) {
    if ((await javaVersion(java)) >= version) return java;
  }
  const install = `install Java ${version} or newer (https://adoptium.net)`;
  return fetchProgram({ program: 'java', package: `openjdk=${version}`, install }, watcher);
}

export async function writeProperties(file: string, properties: Properties): Promise<string> {
  // Kafka reads these files as Latin-1, so anything else, in a path for example, has to be escaped.
  const lines = Object.entries(properties).map(
    ([key, value]) => `${key}=${escapeValue(String(value), true)}\n`,
  );
  await writeFile(file, lines.join(''));
  return file;
}

export async function kafkaJvm(dir: string, options: JvmOptions & Watcher): Promise<string[]> {
  return serverJvm(dir, [await fetchBundle(KAFKA, options)], options);
}

/** Creates `dir` and returns the arguments, up to the main class, of a server with the jars of these folders. */
export async function serverJvm(dir: string, folders: string[], options: JvmOptions): Promise<string[]> {
  const classPath = folders.map((folder) => join(folder, '*')).join(delimiter);
  await mkdir(dir, { recursive: true });
  await writeProperties(join(dir, 'log4j2.properties'), LOGGING);
  return [...jvmFlags(options), '-Dlog4j2.configurationFile=log4j2.properties', '-cp', classPath];
}

/** Runs one of Kafka's own tools, such as `org.apache.kafka.tools.TopicCommand`, and returns its stdout. */
export async function runKafkaTool(
  mainClass: string,
  args: string[],
  options: { input?: string; signal?: AbortSignal } = {},
): Promise<string> {
  const classPath = join(await fetchBundle(KAFKA), '*');
  return run('java', [...jvmFlags({}), '-cp', classPath, mainClass, ...args], options);
}
