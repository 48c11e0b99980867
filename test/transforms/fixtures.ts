import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { FlinkClient } from '../../src/adapters/flink/index.ts';
import type { KafkaCluster } from '../../src/adapters/kafka/index.ts';
import type { HeddleClient } from '../../src/client/index.ts';
import type { JobSpec } from '../../src/contract/jobs/job.ts';
import type { SqlConfig } from '../../src/contract/transforms.ts';
import { compileJar } from '../../src/stack/index.ts';
import { RUNNING, untilJob } from '../jobs/fixtures.ts';
import { unique } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';

export const ORDER = { columns: { id: 'BIGINT', amount: 'DOUBLE' } };

export const flinkAt = (url = stack().flinkUrl) => new FlinkClient({ url });

export async function liveJobs(name: string, url?: string) {
  const jobs = await flinkAt(url).jobs();
  return jobs.filter((job) => job.name === name && !['FINISHED', 'FAILED', 'CANCELED'].includes(job.state));
}

/** A job's name. Whatever runs under it is cancelled when the test ends, to free its slot. */
export function jobName(url?: string): string {
  const name = unique('transform');
  onTestFinished(async () => {
    for (const { jid } of await liveJobs(name, url).catch(() => [])) await flinkAt(url).cancel(jid);
  });
  return name;
}

export function sqlJob(
  config: SqlConfig,
  more: Partial<JobSpec> = {},
): JobSpec & { connectorConfig: SqlConfig } {
  return {
    jobConfig: { deadLetters: true },
    ...more,
    name: more.name ?? jobName(),
    connectorConfig: { checkpointSeconds: 0.5, ...config },
  };
}

/** Creates or replaces, and waits until it runs. */
export async function deploy(api: HeddleClient, body: JobSpec) {
  await api.call('jobs.put', { params: { name: body.name }, body });
  return untilJob(api, body.name, { ...RUNNING, error: null });
}

/** Spreads the values over the partitions, unless one is given. Text is written as it is, and anything else as JSON. */
export async function produce(cluster: KafkaCluster, topic: string, values: unknown[], partition?: number) {
  const { length } = (await cluster.topic(topic)).partitions;
  const bytes = (value: unknown) =>
    value === null || Buffer.isBuffer(value)
      ? value
      : Buffer.from(typeof value === 'string' ? value : JSON.stringify(value));
  await cluster.produce(
    topic,
    values.map((value, index) => ({
      partition: partition ?? index % length,
      key: null,
      value: bytes(value),
    })),
  );
}

export const orders = (first: number, count: number) =>
  Array.from({ length: count }, (_, index) => ({ id: first + index, amount: first + index }));

/** What a read-committed consumer gets, one partition after another. */
export async function committed(cluster: KafkaCluster, topic: string) {
  const all = [];
  for (const { partition } of (await cluster.metadata([topic])).topics.get(topic)?.partitions ?? []) {
    for (let offset = 0, end = 1; offset < end;) {
      const { records, nextOffset, stableOffset } = await cluster.fetch(
        { topic, partition, offset },
        { maxRecords: 10_000 },
      );
      all.push(...records);
      [offset, end] = [nextOffset, stableOffset];
    }
  }
  return all;
}

export async function rowsOf(cluster: KafkaCluster, topic: string) {
  return (await committed(cluster, topic)).map(({ value }) => value && JSON.parse(value.toString()));
}

export const idsOf = async (cluster: KafkaCluster, topic: string) =>
  (await rowsOf(cluster, topic)).map(({ id }) => id as number).sort((a, b) => a - b);

/** The newest value of each key that has one, as compaction would leave them. */
export async function tableOf(cluster: KafkaCluster, topic: string) {
  const newest = new Map((await committed(cluster, topic)).map(({ key, value }) => [key!.toString(), value]));
  return Object.fromEntries(
    [...newest].flatMap(([key, value]) => (value ? [[key, JSON.parse(value.toString())]] : [])),
  );
}

export async function untilRows(cluster: KafkaCluster, topic: string, count: number) {
  await expect.poll(async () => (await committed(cluster, topic)).length).toBe(count);
}

/** Compiles an example of transforms/, perhaps changed, as its users would. Gives the jar's path. */
export async function buildJar(source: string, change = (text: string) => text) {
  const dir = scratchDir();
  const file = source.split('/').at(-1)!;
  await writeFile(join(dir, file), change(await readFile(join('transforms', source), 'utf8')));
  return compileJar(join(dir, file));
}
