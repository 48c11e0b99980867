import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import { findOnPath, findOrFetch, type PostgresAddress } from '../../src/stack/index.ts';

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
  postgres: PostgresAddress;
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

const prometheus = {
  package: 'prometheus',
  install: 'run `apt-get install prometheus` or `brew install prometheus`',
};
const FETCHED = {
  prometheus,
  promtool: prometheus,
  'docker-compose': { package: 'docker-compose', install: 'run `brew install docker-compose`' },
};

/** The path of a program: from PATH, or else from conda-forge, which has no Chromium. */
export async function tool(name: 'chromium' | keyof typeof FETCHED): Promise<string> {
  if (name !== 'chromium') return findOrFetch({ program: name, ...FETCHED[name] });
  const browser = ['chromium', 'chromium-browser', 'google-chrome'].map(findOnPath).find(Boolean);
  if (!browser)
    throw new Error('chromium is not on PATH: run `apt-get install chromium` or `brew install chromium`.');
  return browser;
}
