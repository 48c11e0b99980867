import { resolve } from 'node:path';
import { answers, freePort, launch, runKafkaTool } from '../src/stack/index.ts';
import { type Bench, PARTITIONS } from './topics-cluster.ts';
import { requireSeries, timedGet } from './http.ts';

const WARM_UPS = 10;
const SCRAPES = 15;

/** The times of kminion's scrapes, with its default settings. */
export async function timeKminion(binary: string, { dir, brokers, load, topics }: Bench): Promise<number[]> {
  const port = await freePort();
  const env = { KAFKA_BROKERS: brokers.join(), EXPORTER_HOST: '127.0.0.1', EXPORTER_PORT: String(port) };
  const url = `http://127.0.0.1:${port}/metrics`;
  const ready = (): Promise<boolean> => answers(`http://127.0.0.1:${port}/ready`);
  const kminion = await launch(
    { name: 'kminion', program: resolve(binary), args: [], env, dir, ready },
    {},
    {},
  );
  try {
    const times: number[] = [];
    for (let round = 0; round < WARM_UPS + SCRAPES; round++) {
      await load.writeATenth();
      const { ms, body } = await timedGet(url);
      requireSeries(body, 'kminion_kafka_consumer_group_topic_partition_lag', topics * PARTITIONS);
      times.push(ms);
    }
    return times.slice(WARM_UPS);
  } finally {
    await kminion.kill();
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
