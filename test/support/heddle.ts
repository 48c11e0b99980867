import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { ApiError, HeddleClient } from '../../src/client/index.ts';
import type { Operation } from '../../src/contract/operation.ts';
import { operations } from '../../src/contract/operations.ts';
import type { Problem } from '../../src/contract/problem.ts';
import type { Clock } from '../../src/platform/clock.ts';
import { openDatabase, type Db } from '../../src/platform/mongo.ts';
import { Validator } from '../../src/platform/validation.ts';
import { startServer, type Environment } from '../../src/server/index.ts';
import { stack } from './stack.ts';

/** A name that no other test uses. */
export function unique(prefix: string): string {
  return `${prefix}-${randomBytes(4).toString('hex')}`;
}

/** An empty database until the test ends. */
export function scratchDatabase() {
  const db = openDatabase(`${stack().mongoUrl}/${unique('heddle')}`);
  onTestFinished(() => db.dropDatabase().then(() => db.client.close()));
  return db;
}

const validator = new Validator();

/** Fails on any answer that does not fit the contract. */
export class CheckedClient extends HeddleClient {
  override exchange: HeddleClient['exchange'] = async (id, ...input) => {
    const answer = await super.exchange(id, ...input);
    const { response }: Operation = operations[id];
    const errors = response ? validator.errors(response, answer.data) : [];
    if (errors.length > 0)
      throw new Error(`The answer to ${id} breaks the contract: ${JSON.stringify(errors)}`);
    return answer;
  };
}

/** The problem that a request is refused with. */
export async function refusal(request: Promise<unknown>): Promise<Problem> {
  const outcome = await request.catch((error: unknown) => error);
  if (outcome instanceof ApiError) return outcome.problem;
  throw outcome instanceof Error
    ? outcome
    : new Error(`The request was not refused: ${JSON.stringify(outcome)}`);
}

export interface HeddleOptions {
  /** Which of the shared servers to declare as `default`. Kafka is, unless false; the others only if true. */
  kafka?: boolean;
  registry?: boolean;
  /** With Jolokia as its metrics URL. */
  connect?: boolean;
  flink?: boolean;
  /** These win. Pass another server's `settings` to share its database. */
  settings?: Environment;
  clock?: Clock;
}

export function heddleSettings({
  kafka = true,
  registry,
  connect,
  flink,
  settings,
}: HeddleOptions = {}): Environment {
  const servers = stack();
  return {
    HEDDLE_PORT: '0',
    HEDDLE_MONGO_URL: `${servers.mongoUrl}/${unique('heddle')}`,
    HEDDLE_SECRET_KEY: 'the key of the tests',
    HEDDLE_DATA_DIR: join(servers.filesDir, unique('data')),
    HEDDLE_POLL_SECONDS: '0.5',
    HEDDLE_LOG_LEVEL: 'debug',
    ...(kafka && { HEDDLE_KAFKA_BROKERS: servers.kafkaBrokers.join() }),
    ...(registry && { HEDDLE_REGISTRY_URL: servers.registryUrl }),
    ...(connect && {
      HEDDLE_CONNECT_URL: servers.connectUrl,
      HEDDLE_CONNECT_METRICS_URLS: servers.jolokiaUrl,
    }),
    ...(flink && { HEDDLE_FLINK_URL: servers.flinkUrl }),
    ...settings,
  };
}

export interface TestHeddle {
  url: string;
  api: HeddleClient;
  settings: Environment;
  /** The server's database, on a connection of the test's own. */
  db: Db;
  /** Every line logged so far. Errors are also printed. */
  logs: string[];
  metrics(): Promise<string>;
  /** Drops the database too, unless told to keep it for another server. */
  stop(options?: { keepData: boolean }): Promise<void>;
}

/** A server in this process, on a free port, with a database of its own. */
export async function startHeddle(options: HeddleOptions = {}): Promise<TestHeddle> {
  const settings = heddleSettings(options);
  const logs: string[] = [];
  const write = (line: string) => {
    logs.push(line);
    if (line.startsWith('{"level":"error"')) console.error(line);
  };
  const server = await startServer(settings, { clock: options.clock, logStream: { write } });
  const db = openDatabase(settings.HEDDLE_MONGO_URL!);
  return {
    url: server.url,
    api: new CheckedClient({ url: server.url, token: settings.HEDDLE_ADMIN_TOKEN }),
    settings,
    db,
    logs,
    metrics: async () => (await fetch(`${server.url}/metrics`)).text(),
    async stop({ keepData } = { keepData: false }) {
      await server.stop();
      if (!keepData) await db.dropDatabase();
      await db.client.close();
    },
  };
}

/** One server for the tests of a file or a `describe`. Its fields are there once the first test starts. */
export function useHeddle(
  options: HeddleOptions | (() => HeddleOptions | Promise<HeddleOptions>) = {},
): TestHeddle {
  const heddle = {} as TestHeddle;
  beforeAll(async () => {
    Object.assign(heddle, await startHeddle(typeof options === 'function' ? await options() : options));
  });
  afterAll(() => heddle.stop?.());
  return heddle;
}
