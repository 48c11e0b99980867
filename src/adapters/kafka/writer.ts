import kafkajs, { type IHeaders, type Kafka, type KafkaConfig, type SASLOptions } from 'kafkajs';
import type { KafkaSystemConfig } from '../../contract/systems.ts';
import type { Logger } from '../../platform/log.ts';
import { CLIENT_ID, CONNECT_TIMEOUT_MS, REQUEST_TIMEOUT_MS } from './broker.ts';
import { errorName, KafkaError, reasonOf, refusal } from './errors.ts';
import type { SignIn } from './sign-in.ts';
import type { NewRecord, NewTopic, RecordHeader, RecordPosition } from './types.ts';

/** Writes through kafkajs. Its idle connections spin on a timer, so each write opens its own and closes it. */
export class Writer {
  readonly #kafka: Kafka;

  constructor({ brokers, tls }: KafkaSystemConfig, signIn: SignIn | undefined, log: Logger) {
    const config: KafkaConfig = {
      clientId: CLIENT_ID,
      brokers,
      ssl: tls,
      sasl: signIn && saslOptions(signIn),
      connectionTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
      // With the default of 10 s, a shorter SASL session is renewed before every request, which brokers refuse.
      reauthenticationThreshold: 1000,
      retry: { retries: 5, initialRetryTime: 100 },
      logLevel: kafkajs.logLevel.ERROR,
      logCreator: () => (entry) => log.debug({ client: 'kafkajs' }, entry.log.message),
    };
    this.#kafka = new kafkajs.Kafka(config);
  }

  /** False if the topic was there already. */
  createTopic({ topic, partitions, replicationFactor, settings = {} }: NewTopic): Promise<boolean> {
    const configEntries = Object.entries(settings).map(([name, value]) => ({ name, value }));
    const topics = [{ topic, numPartitions: partitions, replicationFactor, configEntries }];
    const admin = this.#kafka.admin();
    return connected(admin, topic, () => admin.createTopics({ topics, waitForLeaders: false }));
  }

  async produce(topic: string, records: (NewRecord & { partition: number })[]): Promise<RecordPosition[]> {
    const messages = records.map(({ partition, key, value, timestamp, headers = [] }) => ({
      partition,
      key,
      value,
      timestamp: timestamp?.toString(),
      headers: headersByKey(headers),
    }));
    const producer = this.#kafka.producer({
      idempotent: true,
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      retry: { retries: 5, initialRetryTime: 100 },
    });
    const batches = await connected(producer, topic, () => producer.send({ topic, messages }));
    const next = new Map(batches.map(({ partition, baseOffset }) => [partition, Number(baseOffset)]));
    return records.map(({ partition }) => {
      const offset = next.get(partition)!;
      next.set(partition, offset + 1);
      return { partition, offset };
    });
  }
}

async function connected<T>(
  client: { connect(): Promise<void>; disconnect(): Promise<void> },
  topic: string,
  write: () => Promise<T>,
): Promise<T> {
  try {
    await client.connect();
    return await write();
  } catch (error) {
    const code = protocolCode(error);
    if (code !== undefined) throw refusal(`Topic ${topic}`, errorName(code));
    throw new KafkaError(`Kafka cannot be reached. ${reasonOf(error)}`);
  } finally {
    await client.disconnect();
  }
}

function protocolCode(error: unknown): number | undefined {
  if (!(error instanceof Error)) return undefined;
  if ('code' in error && typeof error.code === 'number') return error.code;
  return protocolCode('errors' in error && Array.isArray(error.errors) ? error.errors[0] : error.cause);
}

function saslOptions(signIn: SignIn): SASLOptions {
  if (signIn.mechanism === 'OAUTHBEARER') {
    return { mechanism: 'oauthbearer', oauthBearerProvider: async () => ({ value: await signIn.token() }) };
  }
  return { ...signIn, mechanism: signIn.mechanism.toLowerCase() } as SASLOptions;
}

function headersByKey(headers: RecordHeader[]): IHeaders {
  const byKey = new Map<string, Buffer[]>();
  for (const { key, value } of headers) {
    if (!byKey.has(key)) byKey.set(key, []);
    // kafkajs fails on a header whose value is null.
    byKey.get(key)!.push(value ?? Buffer.alloc(0));
  }
  return Object.fromEntries(byKey);
}
