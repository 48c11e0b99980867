import type { ConnectionOptions } from '@platformatic/kafka';
import { mapInSlices } from '../../platform/slices.ts';
import { Broker } from './broker.ts';
import { errorName, KafkaError, reasonOf } from './errors.ts';
import { metadataRequest } from './sweep-requests.ts';
import type { ClusterMetadata, Outcome, TopicMetadata, TopicPartition } from './types.ts';

const MISSING_TOPIC = new Set(['UNKNOWN_TOPIC_OR_PARTITION', 'INVALID_TOPIC_EXCEPTION']);

/** The brokers of one cluster, and which of them to ask for what. */
export class Brokers {
  readonly #security: Pick<ConnectionOptions, 'tls' | 'sasl'>;
  readonly #byAddress = new Map<string, Broker>();
  readonly #seeds: Broker[];
  #byId = new Map<number, Broker>();
  #lastAnswered: Broker | undefined;
  #controllerId = -1;
  #closed = false;

  constructor(addresses: string[], security: Pick<ConnectionOptions, 'tls' | 'sasl'>) {
    this.#security = security;
    this.#seeds = addresses.map((address) => {
      const colon = address.lastIndexOf(':');
      return this.at(address.slice(0, colon).replace(/^\[|\]$/g, ''), Number(address.slice(colon + 1)));
    });
  }

  at(host: string, port: number): Broker {
    const broker = this.#byAddress.get(`${host}:${port}`) ?? new Broker(host, port, this.#security);
    this.#byAddress.set(broker.address, broker);
    if (this.#closed) broker.close();
    return broker;
  }

  async byId(id: number): Promise<Broker> {
    if (!this.#byId.has(id)) await this.metadata([]);
    const broker = this.#byId.get(id);
    if (!broker) throw new KafkaError(`Broker ${id} is not in the cluster`);
    return broker;
  }

  async controller(): Promise<Broker> {
    await this.metadata([]);
    return this.byId(this.#controllerId);
  }

  /** Asks the broker that answered last, then the others in turn. */
  async any<T>(ask: (broker: Broker) => Promise<T>): Promise<T> {
    let firstError: unknown;
    for (const broker of new Set([this.#lastAnswered, ...this.#seeds, ...this.#byId.values()])) {
      if (!broker) continue;
      try {
        const answer = await ask(broker);
        this.#lastAnswered = broker;
        return answer;
      } catch (error) {
        firstError ??= error;
      }
    }
    throw new KafkaError(`Kafka cannot be reached. ${reasonOf(firstError)}`);
  }

  /** Asks one broker, and turns its failure into a value so that it does not hide the others' answers. */
  async ask<T>(id: number, ask: (broker: Broker) => Promise<T>): Promise<Outcome<T>> {
    try {
      return { value: await ask(await this.byId(id)), error: null };
    } catch (error) {
      return { value: null, error: reasonOf(error) };
    }
  }

  async metadata(names: string[] | null): Promise<ClusterMetadata> {
    const answer = await this.any((broker) => broker.send(metadataRequest, names, false, false));
    this.#byId = new Map(answer.brokers.map(({ id, host, port }) => [id, this.at(host, port)]));
    this.#controllerId = answer.controllerId;

    const topics = new Map<string, TopicMetadata>();
    const failures = new Map<string, string>();
    for (const topic of answer.topics) {
      const { name } = topic;
      if (topic.errorCode === 0) topics.set(name, topic);
      else if (!MISSING_TOPIC.has(errorName(topic.errorCode))) failures.set(name, errorName(topic.errorCode));
    }
    return { clusterId: answer.clusterId, brokers: answer.brokers, topics, failures };
  }

  /**
   * Sends one request to each leader, all at once, and returns an outcome for every partition, in order.
   * `ask` gets a leader's partitions by topic, each partition once, and returns the answer's topics.
   */
  async askLeaders<P extends TopicPartition, Answer extends { partitionIndex: number; errorCode: number }>(
    partitions: P[],
    ask: (broker: Broker, topics: [string, P[]][]) => Promise<{ name: string; partitions: Answer[] }[]>,
  ): Promise<Outcome<Answer>[]> {
    const leaders = await this.#leadersOf(partitions);
    const work = new Map<number, Map<string, P[]>>();
    await mapInSlices(partitions, (item, index) => {
      const leader = leaders[index];
      if (typeof leader !== 'number') return;
      const topics = work.get(leader) ?? new Map<string, P[]>();
      const items = topics.get(item.topic) ?? [];
      items[item.partition] = item;
      work.set(leader, topics.set(item.topic, items));
    });

    const answers = new Map<string, Answer[]>();
    const brokerErrors = new Map<number, string>();
    await Promise.all(
      [...work].map(async ([leader, topics]) => {
        const request = [...topics].map(([name, items]): [string, P[]] => [name, items.filter(Boolean)]);
        const { value, error } = await this.ask(leader, (broker) => ask(broker, request));
        if (error !== null) brokerErrors.set(leader, error);
        await mapInSlices(value ?? [], (topic) => {
          const known = answers.get(topic.name) ?? [];
          for (const answer of topic.partitions) known[answer.partitionIndex] = answer;
          answers.set(topic.name, known);
        });
      }),
    );

    return mapInSlices(partitions, ({ topic, partition }, index): Outcome<Answer> => {
      const leader = leaders[index];
      if (typeof leader !== 'number') return { value: null, error: leader ?? 'LEADER_NOT_AVAILABLE' };
      const answer = answers.get(topic)?.[partition];
      if (!answer) return { value: null, error: brokerErrors.get(leader) ?? 'The broker left it out' };
      return answer.errorCode
        ? { value: null, error: errorName(answer.errorCode) }
        : { value: answer, error: null };
    });
  }

  close(): void {
    this.#closed = true;
    for (const broker of this.#byAddress.values()) broker.close();
  }

  /** For each partition: its leader, null for none, or the reason why the partition cannot be found. */
  async #leadersOf(partitions: TopicPartition[]): Promise<(number | string | null)[]> {
    const unknown = new Set(partitions.filter((p) => p.leader === undefined).map((p) => p.topic));
    const metadata = unknown.size > 0 ? await this.metadata([...unknown]) : undefined;
    return partitions.map(({ topic, partition, leader }) => {
      if (leader !== undefined) return leader;
      const found = metadata?.topics.get(topic)?.partitions[partition];
      return found ? found.leader : (metadata?.failures.get(topic) ?? 'UNKNOWN_TOPIC_OR_PARTITION');
    });
  }
}
