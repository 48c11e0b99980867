import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { findOnPath, findOrFetch, type MysqlAddress, type PostgresAddress } from '../../src/stack/index.ts';
import { fetchAlertmanager, fetchDebianPackage } from '../stack/debian.ts';

export { runKafkaTool } from '../../src/stack/index.ts';

/** The servers that every test file shares. Use unique names on them, and never stop or reconfigure one. */
export interface TestStack {
  /** Names no database and has no trailing slash. */
  mongoUrl: string;
  kafkaBrokers: string[];
  connectUrl: string;
  jolokiaUrl: string;
  /** The worker's Prometheus JMX exporter, with its default names. */
  jmxExporterUrl: string;
  /** The same exporter, with the names that Strimzi's rules give. */
  strimziExporterUrl: string;
  /** Includes the base path of the Confluent-compatible API. */
  registryUrl: string;
  flinkUrl: string;
  postgres: PostgresAddress;
  mysql: MysqlAddress;
  /** A folder that the tests and the worker both see under this path. */
  filesDir: string;
}

declare module 'vitest' {
  interface ProvidedContext {
    stack: TestStack;
  }
}

export function stack(): TestStack {
  const addresses = inject('stack') as TestStack | undefined;
  if (!addresses) throw new Error('A *.unit.test.ts file has no servers. Name it *.test.ts to use them.');
  return addresses;
}

/** A new folder that is removed with the stack: for a connector's files, or the `dir` of a server of one's own. */
export function scratchDir(): string {
  return mkdtempSync(join(stack().filesDir, 'scratch-'));
}

/** The headless shell draws the same pages with a third less work. */
function chromium(): string {
  const browser = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
    .map(findOnPath)
    .find(Boolean);
  if (browser) return browser;
  throw new Error('chromium is not on PATH: run `apt-get install chromium` or `brew install chromium`.');
}

/** The path of a program: from PATH, or else fetched without root. If neither works, the error says how to install it. */
export async function tool(
  name: 'alertmanager' | 'chromium' | 'docker-compose' | 'prometheus' | 'promtool',
): Promise<string> {
  if (name === 'chromium') return chromium();
  if (name === 'docker-compose') {
    return findOrFetch({ program: name, package: name, install: 'run `brew install docker-compose`' });
  }
  const installed = findOnPath(name);
  if (installed) return installed;
  // conda-forge has neither promtool nor Alertmanager.
  if (findOnPath('apt-get')) {
    return name === 'alertmanager'
      ? fetchAlertmanager()
      : join(await fetchDebianPackage('prometheus'), 'usr/bin', name);
  }
  throw new Error(`${name} is not on PATH: get it from https://prometheus.io/download/.`);
}
