import { spawn } from 'node:child_process';
import { once } from 'node:events';
import pRetry from 'p-retry';
import { freePort, runKafkaTool } from '../src/stack/index.ts';
import { type Load, PARTITIONS } from './topics-cluster.ts';
import { requireSeries, timedGet } from './topics-http.ts';

const WARM_UPS = 10;
const SCRAPES = 15;

/** The times of kminion's scrapes, with its default settings. */
export async function timeKminion(
  binary: string,
  brokers: string[],
  load: Load,
  topics: number,
): Promise<number[]> {
  const port = await freePort();
  const env = { KAFKA_BROKERS: brokers.join(), EXPORTER_HOST: '127.0.0.1', EXPORTER_PORT: String(port) };
  const kminion = spawn(binary, { env, stdio: 'ignore' });
  await once(kminion, 'spawn');
  try {
    const url = `http://127.0.0.1:${port}/metrics`;
    await pRetry(() => timedGet(url), { retries: 60, minTimeout: 500, factor: 1 });
    const times: number[] = [];
    for (let round = 0; round < WARM_UPS + SCRAPES; round++) {
      await load.writeATenth();
      const { ms, body } = await timedGet(url);
      requireSeries(body, 'kminion_kafka_consumer_group_topic_partition_lag', topics * PARTITIONS);
      times.push(ms);
    }
    return times.slice(WARM_UPS);
  } finally {
    kminion.kill('SIGKILL');
  }
}

/** The time that Kafka's own tools take, one after another, to print the same offsets, lags and sizes. */
export async function timeKafkaTools(brokers: string[]): Promise<number[]> {
  const start = performance.now();
  for (const [tool, ...args] of [
    ['GetOffsetShell', '--time', 'earliest'],
    ['GetOffsetShell', '--time', 'latest'],
    ['consumer.group.ConsumerGroupCommand', '--describe', '--all-groups'],
    ['LogDirsCommand', '--describe'],
  ]) {
    await runKafkaTool(`org.apache.kafka.tools.${tool}`, ['--bootstrap-server', brokers.join(), ...args]);
  }
  return [performance.now() - start];
}
