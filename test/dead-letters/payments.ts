import { afterAll, beforeAll } from 'vitest';
import type { HeddleClient } from '../../src/client/index.ts';
import type { JobSpec } from '../../src/contract/jobs/job.ts';
import { runSql } from '../../src/stack/index.ts';
import { useKafka } from '../kafka/fixtures.ts';
import { unique } from '../support/heddle.ts';
import { stack } from '../support/stack.ts';
import { createSink, JSON_CONVERTER } from './fixtures.ts';

export const PASSWORD = 'the-loader-password';

const SCHEMA = {
  type: 'struct',
  name: 'payment',
  fields: [
    { field: 'id', type: 'int32' },
    { field: 'amount', type: 'int32' },
    { field: 'note', type: 'string', optional: true },
  ],
};

/** A number is a payment with that id, which the table refuses if it is negative. A string is written as it is. */
export type Entry = number | string | { id: number; amount: number; note: string };

export const range = (from: number, count: number) =>
  Array.from({ length: count }, (_, index) => from + index);

export function valueOf(entry: Entry): Buffer {
  if (typeof entry === 'string') return Buffer.from(entry);
  const payload = typeof entry === 'number' ? { id: Math.abs(entry), amount: entry } : entry;
  return Buffer.from(JSON.stringify({ schema: SCHEMA, payload }));
}

/** A database for the tests of one file, and Debezium JDBC sinks that fill its tables. */
export function usePayments() {
  const kafka = useKafka();
  const { postgres } = stack();
  const database = unique('payments').replace('-', '_');
  const sql = (text: string) => runSql(postgres, database, text);
  beforeAll(() =>
    runSql(
      postgres,
      'postgres',
      `CREATE DATABASE ${database}; CREATE ROLE ${database} LOGIN PASSWORD '${PASSWORD}'`,
    ),
  );
  afterAll(() =>
    runSql(postgres, 'postgres', `DROP DATABASE ${database} WITH (FORCE); DROP ROLE ${database}`),
  );

  /** `partitions` holds the entries of each partition. */
  async function create(
    api: HeddleClient,
    partitions: Entry[][],
    {
      port = postgres.port,
      jobConfig = {} as JobSpec['jobConfig'],
      config = {},
      rules = '',
      byPattern = false,
    } = {},
  ) {
    const table = unique('payments').replace('-', '_');
    await sql(`
      CREATE TABLE ${table} (id int PRIMARY KEY, amount int NOT NULL CONSTRAINT positive CHECK (amount > 0), note varchar(5) ${rules});
      GRANT ALL ON ${table} TO ${database}`);
    const topic = await kafka.topic({ partitions: partitions.length });
    const write = (lists: Entry[][]) =>
      kafka.cluster.produce(
        topic,
        lists.flatMap((entries, partition) =>
          entries.map((entry) => ({ partition, key: null, value: valueOf(entry) })),
        ),
      );
    await write(partitions);
    const connectorConfig = {
      'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
      [byPattern ? 'topics.regex' : 'topics']: topic,
      'connection.url': `jdbc:postgresql://127.0.0.1:${port}/${database}`,
      'connection.username': database,
      'connection.password': PASSWORD,
      'connection.pool.min_size': 1,
      'collection.name.format': table,
      // A plain insert, so that a row written twice shows as a row wrongly set aside.
      'insert.mode': 'insert',
      'primary.key.mode': 'record_value',
      'primary.key.fields': 'id',
      'flush.max.retries': 0,
      'value.converter': JSON_CONVERTER,
      ...config,
    };
    const sink = await createSink(api, kafka, connectorConfig, jobConfig);
    const ids = async () => (await sql(`SELECT id FROM ${table} ORDER BY id`)).map(Number);
    return { ...sink, table, topic, write, ids };
  }

  return { kafka, role: database, sql, create };
}

/** The origins of a job's open dead letters, as `partition:offset`. */
export async function openLetters(api: HeddleClient, name: string): Promise<string[]> {
  const { items } = await api.call('deadLetters.list', { params: { name }, query: { sort: 'offset' } });
  return items.map(({ partition, offset }) => `${partition}:${offset}`);
}
