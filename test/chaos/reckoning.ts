import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { KafkaCluster } from '../../src/adapters/kafka/index.ts';
import type { HeddleClient } from '../../src/client/index.ts';
import { committed, idsOf } from '../transforms/fixtures.ts';
import { isBroken, type Accepted, type Workload } from './workload.ts';

const sorted = (ids: unknown[]) => ids.map(Number).sort((a, b) => a - b);
const lacking = (wanted: number[], found: number[]) => wanted.filter((id) => !found.includes(id));

/** Read past Heddle. The id is the last number in an order or a line. */
async function idsIn(kafka: KafkaCluster, topic: string) {
  return sorted((await committed(kafka, topic)).map(({ value }) => /\d+/.exec(value!.toString())![0]));
}

/** Throws unless the streams have delivered everything. Gives the jobs whose counts are marked exact, and are right. */
export async function checkStreams(
  api: HeddleClient,
  kafka: KafkaCluster,
  { named, files, db, replica }: Workload,
  accepted: Accepted,
): Promise<string[]> {
  const [orders, lines] = [await idsIn(kafka, named('orders')), await idsIn(kafka, named('lines'))];
  const good = orders.filter((id) => !isBroken(id));
  expect(lacking(accepted.orders, orders), 'orders lost').toEqual([]);
  expect(lacking(accepted.lines, lines), 'lines that the source lost').toEqual([]);
  const delivered = sorted((await readFile(files.out, 'utf8')).match(/\d+/g) ?? []);
  expect(lacking(good, delivered), 'orders that the sink lost').toEqual([]);
  expect(await idsOf(kafka, named('passed')), "the transform's output").toEqual(good);
  const events = 'SELECT id, n FROM events ORDER BY id';
  expect(await replica.sql(events), "the pipeline's target").toEqual(await db.sql(events));

  const split = { rows: good.length, rowsBad: orders.length - good.length };
  const changes = Number((await db.sql('SELECT count(*) + sum(n) FROM events'))[0]![0]);
  const counted = { source: { rows: lines.length }, sink: split, transform: split };
  const exact: string[] = [];
  for (const [name, counts] of Object.entries(counted)) {
    const job = await api.call('jobs.get', { params: { name: named(name) } });
    expect(job, name).toMatchObject({ status: 'RUNNING', ...(job.exact && counts) });
    if (job.exact) exact.push(name);
  }
  // A change that the source sent twice is taken twice, so the topic says how many there are.
  const [table] = (await api.call('pipelineTables.list', { params: { name: named('sync') } })).items;
  const taken = (await committed(kafka, table!.topic)).length;
  expect(taken).toBeGreaterThanOrEqual(changes);
  expect(table, 'the synced table').toMatchObject({ exact: true, rows: taken });
  return [...exact, 'pipeline'];
}

/** Throws unless every load has written each row once, and has counted it once. */
export async function checkLoads(
  api: HeddleClient,
  kafka: KafkaCluster,
  { named, files, db }: Workload,
  accepted: Accepted,
): Promise<void> {
  const column = async (sql: string) => sorted((await db.sql(sql)).flat());
  const texts = await Promise.all(
    (await readdir(files.lake)).map((file) => readFile(join(files.lake, file), 'utf8')),
  );
  const found = {
    to_table: await column('SELECT id FROM copied'),
    to_files: sorted(texts.flatMap((text) => text.match(/^\d+/gm) ?? [])),
    from_topic: await column('SELECT id FROM payments'),
  };
  expect(found.to_table, 'the copied table').toEqual(accepted.lines);
  expect(found.to_files, 'the files').toEqual(accepted.lines);
  expect(lacking(accepted.payments, found.from_topic), 'payments lost').toEqual([]);
  expect(found.from_topic, 'the payments').toHaveLength((await committed(kafka, named('payments'))).length);
  for (const [name, { length }] of Object.entries(found))
    expect((await api.call('tasks.get', { params: { name: named(name) } })).rows, name).toBe(length);

  const asked = await column('SELECT extract(epoch FROM at) FROM asked');
  expect(lacking(accepted.runs, asked), 'requested runs lost').toEqual([]);
  expect(asked, 'requested runs').toEqual([...new Set(asked)]);
  const ticks = await column('SELECT extract(epoch FROM at) / 5 FROM ticks');
  expect(ticks, 'ticks').toEqual(ticks.map((_, index) => ticks[0]! + index));
  expect(ticks.at(-1), 'the last tick').toBeGreaterThan(Date.now() / 5000 - 3);
}

export async function checkResources(api: HeddleClient, { named }: Workload, accepted: Accepted) {
  const stored = (await api.call('resources.export', {})).items.map(({ name }) => name);
  expect(accepted.templates.filter((id) => !stored.includes(named(String(id))))).toEqual([]);
}
