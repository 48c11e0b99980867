import kafkajs, {
  type IHeaders,
  type Kafka,
  type KafkaConfig,
  type ProducerRecord,
  type RecordMetadata,
  type SASLOptions,
} from 'kafkajs';
import type { KafkaSystemConfig } from '../../contract/systems.ts';
import type { Logger } from '../../platform/log.ts';
import { CLIENT_ID, CONNECT_TIMEOUT_MS, REQUEST_TIMEOUT_MS } from './broker.ts';
import { errorName, KafkaError, reasonOf, refusal } from './errors.ts';
import type { SignIn } from './sign-in.ts';
import type { NewRecord, RecordHeader, RecordPosition } from './types.ts';

/** Produces through kafkajs. Its idle connections spin on a timer, so each write opens its own and closes it. */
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

  async produce(topic: string, records: (NewRecord & { partition: number })[]): Promise<RecordPosition[]> {
    const messages = records.map(({ partition, key, value, timestamp, headers = [] }) => ({
      partition,
      key,
      value,
      timestamp: timestamp?.toString(),
      headers: headersByKey(headers),
    }));
    const batches = await this.#send({ topic, messages });
    const next = new Map(batches.map(({ partition, baseOffset }) => [partition, Number(baseOffset)]));
    return records.map(({ partition }) => {
      const offset = next.get(partition)!;
      next.set(partition, offset + 1);
      return { partition, offset };
    });
  }

  /**
   * An idempotent producer would ask for the metadata of every topic, and fail while any partition of the cluster lacks
   * a leader. This one does not retry instead.
   */
  async #send(batch: ProducerRecord): Promise<RecordMetadata[]> {
    const producer = this.#kafka.producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
      retry: { retries: 0 },
    });
    try {
      await producer.connect();
      return await producer.send(batch);
    } catch (error) {
      const code = protocolCode(error);
      if (code !== undefined) throw refusal(`Topic ${batch.topic}`, errorName(code));
      throw new KafkaError(`Kafka cannot be reached. ${reasonOf(error)}`);
    } finally {
      await producer.disconnect();
    }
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
