import { appendFile, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect } from 'vitest';
import { ConnectClient } from '../../src/adapters/connect/index.ts';
import type { HeddleClient } from '../../src/client/index.ts';
import type { JobConfig } from '../../src/contract/jobs/job.ts';
import { KafkaFixtures } from '../kafka/fixtures.ts';
import { unique } from '../support/heddle.ts';
import { scratchDir, stack } from '../support/stack.ts';

/** JSON lines `{"id": n}` from `first` on. Those for which `isBroken` holds are cut short. */
export function jsonLines(
  count: number,
  { first = 0, isBroken = (_id: number): boolean => false } = {},
): string[] {
  return Array.from(
    { length: count },
    (_, index) => `{"id":${first + index}${isBroken(first + index) ? '' : '}'}`,
  );
}

/** Of every thousand ids, seven. */
export const sevenInAThousand = (id: number) => (id % 1000) % 150 === 7;

interface JobOptions {
  name?: string;
  config?: Record<string, string>;
  jobConfig?: JobConfig;
}

/** Specs for file connectors, the data for them, and Connect itself for going behind Heddle's back. */
export class JobFixtures {
  readonly kafka = new KafkaFixtures(stack().kafkaBrokers);
  readonly connect: ConnectClient;
  readonly #dir = scratchDir();
  readonly #connectors: string[] = [];

  constructor(connectUrl = stack().connectUrl) {
    this.connect = new ConnectClient({ url: connectUrl });
  }

  /** A name whose connector, if there is one, is deleted at the end. */
  name(prefix = 'job'): string {
    this.#connectors.push(unique(prefix));
    return this.#connectors.at(-1)!;
  }

  /** Reads JSON, so a broken line is a bad row. */
  sink(topics: string, { name = this.name('sink'), config, jobConfig }: JobOptions = {}) {
    const json = {
      'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
      'value.converter.schemas.enable': 'false',
    };
    const file = join(this.#dir, unique('out'));
    const connectorConfig: Record<string, string> = {
      'connector.class': 'FileStreamSink',
      topics,
      file,
      ...json,
      ...config,
    };
    return { name, connectorConfig, ...(jobConfig && { jobConfig }) };
  }

  source(topic: string, { name = this.name('source'), config, jobConfig }: JobOptions = {}) {
    const file = join(this.#dir, unique('in'));
    const connectorConfig: Record<string, string> = {
      'connector.class': 'FileStreamSource',
      topic,
      file,
      ...config,
    };
    return { name, connectorConfig, ...(jobConfig && { jobConfig }) };
  }

  /** Spreads the lines over the topic's partitions. */
  async produce(topic: string, lines: string[]) {
    const { length } = (await this.kafka.cluster.topic(topic)).partitions;
    await this.kafka.cluster.produce(
      topic,
      lines.map((line, index) => ({ partition: index % length, key: null, value: Buffer.from(line) })),
    );
  }

  append({ connectorConfig }: { connectorConfig: Record<string, string> }, lines: string[]) {
    return appendFile(connectorConfig.file!, `${lines.join('\n')}\n`);
  }

  /** The lines that a file sink has written. */
  async delivered({ connectorConfig }: { connectorConfig: Record<string, string> }): Promise<string[]> {
    return (await readFile(connectorConfig.file!, 'utf8').catch(() => '')).split('\n').filter(Boolean);
  }

  /** What Connect holds, in clear. */
  async configOf(connector: string) {
    return (await this.connect.expanded())[connector]?.info?.config;
  }

  async close() {
    const present = await this.connect.names().catch((): string[] => []);
    for (const name of this.#connectors.filter((candidate) => present.includes(candidate)))
      await this.connect.delete(name);
    await this.kafka.close();
  }
}

export function useJobs(): JobFixtures {
  const fixtures = new JobFixtures();
  afterAll(() => fixtures.close());
  return fixtures;
}

/** Waits until the job has these fields, and returns it. */
export async function untilJob(api: HeddleClient, name: string, expected: object) {
  const read = () => api.call('jobs.get', { params: { name } });
  await expect.poll(read).toMatchObject(expected);
  return read();
}

export const RUNNING = { status: 'RUNNING', settled: true };

/** Oldest first. */
export async function runsOf(api: HeddleClient, taskName: string) {
  return (await api.call('history.list', { query: { taskName, sort: 'startDate' } })).items;
}
