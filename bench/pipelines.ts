import { chmod, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { postgresProtocol } from '../src/adapters/postgres/index.ts';
import { Session } from '../src/adapters/sql/index.ts';
import { HeddleClient } from '../src/client/index.ts';
import {
  startKafka,
  startMongo,
  startPostgres,
  startWorker,
  type ConnectWorker,
  type PostgresAddress,
} from '../src/stack/index.ts';
import { withHeddle } from './serve.ts';

const MOST = 1.2;
const TIME_LIMIT_MS = 15 * 60_000;
const WRITE_EVERY_MS = 50;
const LOOK_EVERY_MS = 500;
/** The worker is killed when the target has this share of the rows. */
const KILL_AT = 0.1;

interface Rig {
  tables: string[];
  rows: number;
  postgres: PostgresAddress;
  worker: ConnectWorker;
  open(database: string): Promise<Session>;
}

/** Starts syncing the database `name` into `name`_target, and gives what ends that. */
type Start = (name: string) => Promise<() => Promise<void>>;

const progress = (message: string): void => console.error(message);

async function until(what: string, isDone: () => Promise<boolean>): Promise<void> {
  for (const limit = performance.now() + TIME_LIMIT_MS; !(await isDone()); await sleep(LOOK_EVERY_MS)) {
    if (performance.now() > limit) throw new Error(`Gave up waiting until ${what}`);
  }
}

async function fill(rig: Rig): Promise<void> {
  const session = await rig.open('shop');
  for (const table of rig.tables) {
    await session.execute(`CREATE TABLE ${table} (id bigint PRIMARY KEY, customer varchar(40), amount numeric(12,2),
        paid boolean, updated timestamp, note text);
      INSERT INTO ${table} SELECT n, 'customer-' || n, n / 100.0, n % 3 = 0, timestamp '2020-01-01' + n * interval '1.234567 s',
        CASE WHEN n % 10 > 0 THEN md5(n::text) END FROM generate_series(1, ${Math.ceil(rig.rows / rig.tables.length)}) n`);
  }
  await session.close();
}

/** An insert, an update and a delete at a time, in one table after another, until `stop` aborts. Gives how many changes. */
async function write({ tables }: Rig, source: Session, stop: AbortSignal): Promise<number> {
  let turn = 0;
  for (; !stop.aborted; turn++, await sleep(WRITE_EVERY_MS)) {
    const table = tables[turn % tables.length]!;
    await source.execute(`INSERT INTO ${table} (id, note) VALUES (${1e9 + turn}, 'new');
      DELETE FROM ${table} WHERE id = (SELECT min(id) FROM ${table});
      UPDATE ${table} SET amount = amount + 1, note = NULL WHERE id = (SELECT min(id) FROM ${table})`);
  }
  return turn * 3;
}

function checksums({ tables }: Rig, session: Session): Promise<string> {
  const each = tables.map(
    (table) => `SELECT '${table}', count(*), sum(hashtextextended(
      (id, customer::text, amount, paid, updated, note)::text, 0)) FROM ${table}`,
  );
  return session.select(`${each.join(' UNION ALL ')} ORDER BY 1`).then(JSON.stringify);
}

/** Seconds until the target equals the source, which is written to until nine tenths of its rows have arrived. */
async function measure(rig: Rig, name: string, start: Start, kills = false): Promise<number> {
  const admin = await rig.open('postgres');
  await admin.execute(`CREATE DATABASE ${name} TEMPLATE shop`);
  await admin.execute(`CREATE DATABASE ${name}_target`);
  const [source, target] = [await rig.open(name), await rig.open(`${name}_target`)];
  // Statistics, as counting 200 tables twice a second would take a good part of the machine.
  const arrived = async (): Promise<number> =>
    Number(await target.value('SELECT sum(n_tup_ins) FROM pg_stat_user_tables')) / rig.rows;

  const began = performance.now();
  const stop = new AbortController();
  const writing = write(rig, source, stop.signal);
  const end = await start(name);
  if (kills) {
    await until('rows arrive', async () => (await arrived()) >= KILL_AT);
    progress('Killing the worker');
    await rig.worker.kill();
    await rig.worker.start();
  }
  await until('most rows have arrived', async () => (await arrived()) >= 0.9);
  stop.abort();
  const changes = await writing;
  for (const table of rig.tables) await source.execute(`INSERT INTO ${table} (id) VALUES (0)`);
  const last = rig.tables.map((table) => `SELECT FROM ${table} WHERE id = 0`).join(' UNION ALL ');
  await until('the last row of every table has arrived', async () => {
    const made = Number(await target.value('SELECT count(*) FROM pg_stat_user_tables'));
    return (
      made === rig.tables.length && Number(await target.value(`SELECT count(*) FROM (${last}) t`)) === made
    );
  });
  const seconds = (performance.now() - began) / 1000;

  if ((await checksums(rig, source)) !== (await checksums(rig, target)))
    throw new Error(`The target of "${name}" differs from its source`);
  progress(`${name}: equal after ${seconds.toFixed(1)} s and ${changes} changes`);
  await end();
  await Promise.all([admin, source, target].map((session) => session.close()));
  return seconds;
}

/** One source and one sink, with the converters and the producer's settings that a pipeline has. */
function byHand({ postgres: { host, port, user, password }, worker, tables }: Rig): Start {
  const converters = Object.fromEntries(
    ['key', 'value'].flatMap((part) => [
      [`${part}.converter`, 'org.apache.kafka.connect.json.JsonConverter'],
      [`${part}.converter.replace.null.with.default`, 'false'],
    ]),
  ) as object;
  return async (name) => {
    const configs = {
      [`${name}-source`]: {
        'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
        'database.hostname': host,
        'database.port': port,
        'database.user': user,
        'database.password': password,
        'database.dbname': name,
        'topic.prefix': name,
        'plugin.name': 'pgoutput',
        'slot.name': name,
        'tombstones.on.delete': false,
        'producer.override.compression.type': 'lz4',
        'producer.override.batch.size': 262_144,
        'producer.override.linger.ms': 20,
      },
      [`${name}-sink`]: {
        'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
        'connection.url': `jdbc:postgresql://${host}:${port}/${name}_target`,
        'connection.username': user,
        'connection.password': password,
        topics: tables.map((table) => `${name}.public.${table}`).join(),
        // New topics would otherwise be noticed only every five minutes.
        'consumer.override.metadata.max.age.ms': 5000,
        'collection.name.format': '${source.table}',
        'insert.mode': 'upsert',
        'primary.key.mode': 'record_key',
        'delete.enabled': true,
        'schema.evolution': 'basic',
      },
    };
    const send = async (path: string, method: string, body?: object): Promise<void> => {
      const headers = { 'content-type': 'application/json' };
      const answer = await fetch(`${worker.url}/connectors/${path}`, {
        method,
        headers,
        body: JSON.stringify(body),
      });
      if (!answer.ok) throw new Error(await answer.text());
    };
    for (const [connector, config] of Object.entries(configs))
      await send(`${connector}/config`, 'PUT', { ...config, ...converters });
    return async () => {
      for (const connector of Object.keys(configs)) await send(connector, 'DELETE');
    };
  };
}

function asPipeline({ postgres }: Rig, api: HeddleClient): Start {
  return async (name) => {
    const system = (database: string): object => ({
      kind: 'System',
      name: database,
      type: 'postgres',
      config: { ...postgres, database },
    });
    const ends = { source: { system: name }, target: { system: `${name}_target` } };
    const pipeline = { kind: 'Pipeline', name, ...ends, tables: [{ pattern: 'public.*' }] };
    await api.call('resources.apply', {
      body: { resources: [system(name), system(`${name}_target`), pipeline] as never },
    });
    return async () => {
      await api.call('pipelines.delete', { params: { name } });
      await until('its jobs are gone', async () => (await api.call('jobs.list', {})).total === 0);
    };
  };
}

/** Prints the figures of docs/pipelines.md. `size` is TABLES,ROWS. */
export async function benchPipelines(size = '200,1000000'): Promise<void> {
  const [count = 0, rows = 0] = size.split(',').map(Number);
  if (!(count >= 1 && rows >= count * 100))
    throw new Error('The size is TABLES,ROWS, with at least 100 rows a table');
  const dir = await mkdtemp(join(tmpdir(), 'heddle-bench-'));
  await chmod(dir, 0o755);
  const mongo = await startMongo({ dir: join(dir, 'mongo'), progress });
  const database = await startPostgres({ dir: join(dir, 'postgres'), progress });
  const { brokers, nodes } = await startKafka({ dir, heapMb: 1024, fastStart: false, progress });
  const worker = await startWorker({
    dir: join(dir, 'connect'),
    brokers,
    heapMb: 2048,
    fastStart: false,
    progress,
  });
  const rig: Rig = {
    tables: Array.from({ length: count }, (_, index) => `orders_${index}`),
    rows,
    postgres: database.address,
    worker,
    open: (name) =>
      Session.open(postgresProtocol, { ...database.address, database: name }, new AbortController().signal),
  };
  const settings = {
    HEDDLE_MONGO_URL: `${mongo.url}/pipelines`,
    HEDDLE_KAFKA_BROKERS: brokers.join(),
    HEDDLE_CONNECT_URL: worker.url,
    HEDDLE_CONNECT_METRICS_URLS: worker.jolokiaUrl,
  };
  try {
    const admin = await rig.open('postgres');
    await admin.execute('CREATE DATABASE shop').finally(() => admin.close());
    await fill(rig);
    // Heddle does not run beside the connectors that are set up by hand, and each timed run starts on a new worker.
    const hand = await measure(rig, 'by_hand', byHand(rig));
    await worker.stop();
    await worker.start();
    const [calm, killed] = await withHeddle(settings, async (url) => {
      const start = asPipeline(rig, new HeddleClient({ url }));
      return [await measure(rig, 'pipeline', start), await measure(rig, 'killed', start, true)] as const;
    });
    console.log(
      [
        `${count} tables and ${rows} rows, under writes; every target ended equal to its source`,
        `Two connectors set up by hand: ${hand.toFixed(1)} s`,
        `Pipeline: ${calm.toFixed(1)} s, ${(calm / hand).toFixed(2)} times (at most ${MOST}: ${calm / hand <= MOST ? 'met' : 'MISSED'})`,
        `Pipeline with the worker killed once: ${killed.toFixed(1)} s, ${(killed / hand).toFixed(2)} times`,
      ].join('\n'),
    );
  } finally {
    await Promise.all([worker, mongo, ...nodes].map((server) => server.kill()));
    await database.stop();
    await rm(dir, { recursive: true });
  }
}
