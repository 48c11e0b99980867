import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { REGISTRY_2, REGISTRY_3 } from './bundles.ts';
import type { Watcher } from './commands.ts';
import { javaAtLeast, jvmFlags, type JvmOptions } from './java.ts';
import { fetchBundle } from './maven.ts';
import { freePort, HOST } from './ports.ts';
import { answers, launch, type ServerProcess, type ServerSpec } from './server-process.ts';

const DATABASE = 'jdbc:h2:file:./registry;WRITE_DELAY=0;DB_CLOSE_ON_EXIT=FALSE';

export interface RegistryOptions extends JvmOptions, Watcher {
  dir: string;
  port?: number;
  /** Apicurio's major version. The default, 2, runs on the same Java 17 as Kafka; 3 needs Java 21. */
  version?: 2 | 3;
}

/** `url` is the base of the Confluent-compatible API. */
export type Registry = ServerProcess & { url: string };

type Command = Pick<ServerSpec, 'program' | 'args' | 'env'>;

async function version2(watcher: Watcher): Promise<Command> {
  const jar = join(await fetchBundle(REGISTRY_2, watcher), 'apicurio-registry-app-2.6.13.Final-runner.jar');
  return {
    program: 'java',
    args: ['-Dregistry.enable.sentry=false', '-jar', jar],
    env: { REGISTRY_DATASOURCE_URL: DATABASE },
  };
}

async function version3(watcher: Watcher): Promise<Command> {
  return {
    program: await javaAtLeast(21, watcher),
    args: [
      `-Dquarkus.management.host=${HOST}`,
      `-Dquarkus.management.port=${await freePort()}`,
      '-Dquarkus.otel.sdk.disabled=true',
      '-Dapicurio.usage.telemetry.enabled=false',
      `-Dapicurio.datasource.url=${DATABASE}`,
      '-Dapicurio.datasource.jdbc.initial-size=2',
      '-Dapicurio.datasource.jdbc.min-size=2',
      '-jar',
      join(await fetchBundle(REGISTRY_3, watcher), 'quarkus-run.jar'),
    ],
  };
}

/** Starts Apicurio Registry, which keeps its schemas in `dir`. */
export async function startRegistry(options: RegistryOptions): Promise<Registry> {
  const { dir, version = 2 } = options;
  const command = await (version === 2 ? version2 : version3)(options);
  const port = await freePort(options.port);
  const url = `http://${HOST}:${port}/apis/ccompat/v7`;
  await mkdir(dir, { recursive: true });
  // Without a raised cap, listings are silently cut at 1,000 subjects.
  const cap = `-D${version === 2 ? 'registry' : 'apicurio'}.ccompat.max-subjects=100000`;
  const listener = [`-Dquarkus.http.host=${HOST}`, `-Dquarkus.http.port=${port}`];
  const args = [...jvmFlags(options), ...listener, cap, ...command.args];
  const ready = (): Promise<boolean> => answers(`${url}/subjects`);
  return launch({ ...command, name: 'The schema registry', args, dir, ready }, { url }, options);
}
