import { randomUUID } from 'node:crypto';
import { expect, test } from 'vitest';
import { runKafkaTool, stack } from '../support/stack.ts';

const read = async (url: string) => (await fetch(url)).text();

test('the worker offers every plugin, also those that ship without a service manifest', async () => {
  const plugins = await read(`${stack().connectUrl}/connector-plugins?connectorsOnly=false`);
  for (const name of [
    'FileStreamSink',
    'MirrorSource',
    'Postgres',
    'MySql',
    'JdbcSink',
    'MongoSink',
    'MongoSource',
  ]) {
    expect(plugins).toContain(`.${name}Connector"`);
  }
  expect(plugins).toContain('io.apicurio.registry.utils.converter.AvroConverter');
});

test('the two exporters name the same bean differently', async () => {
  const [plain, strimzi] = await Promise.all([stack().jmxExporterUrl, stack().strimziExporterUrl].map(read));
  expect(plain).toMatch(/^kafka_connect_connect_worker_metrics_task_count /m);
  expect(strimzi).toMatch(/^kafka_connect_worker_task_count /m);
  expect(strimzi).not.toContain('kafka_connect_connect_worker_metrics_task_count');
});

test("Kafka's own tools write and read a topic", async () => {
  const target = ['--bootstrap-server', stack().kafkaBrokers.join(), '--topic', `tools-${randomUUID()}`];
  await runKafkaTool('org.apache.kafka.tools.ConsoleProducer', target, { input: 'one\ntwo\n' });
  const reading = [...target, '--from-beginning', '--max-messages', '2'];
  expect(await runKafkaTool('org.apache.kafka.tools.consumer.ConsoleConsumer', reading)).toBe('one\ntwo\n');
});
