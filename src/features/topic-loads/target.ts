import { randomInt } from 'node:crypto';
import type { Readable } from 'node:stream';
import {
  KafkaError,
  partitionOfKey,
  type KafkaCluster,
  type Transaction,
} from '../../adapters/kafka/index.ts';
import type { TaskTarget } from '../../contract/batch/ends/index.ts';
import { DEFAULT_LOAD_TRANSACTION_SECONDS } from '../../contract/batch/ends/topic.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { linesOf } from '../../platform/lines.ts';
import type { FileTarget, Opening, Receipt } from '../loads/index.ts';
import { Mismatch, type Schemas } from '../schemas/index.ts';
import { noteOf, receiptsIn } from './receipts.ts';
import { rowWriter } from './row-writer.ts';

/** Half of what a broker takes by default. */
const BATCH_BYTES = 512 * 1024;
/** No less than Kafka adds to each record, and to each batch. */
const RECORD_OVERHEAD = 32;
const BATCH_OVERHEAD = 64;

const SHUT_OUT = /^(PRODUCER_FENCED|INVALID_PRODUCER_EPOCH|INVALID_TXN_STATE|INVALID_PRODUCER_ID_MAPPING)$/;

interface Layout {
  partitions: number;
  /** Of one batch. */
  maxBytes: number;
}

interface Parts {
  cluster: KafkaCluster;
  schemas: Schemas;
  dataset: DatasetRef;
}

/** Writes a load's rows and its receipt in one Kafka transaction, whose id is that of the task and the instance's slot. */
export class TopicTarget implements FileTarget {
  readonly takes = 'files';
  readonly format = 'jsonl';
  readonly #end: TaskTarget;
  readonly #topic: string;
  readonly #timeoutSeconds: number;
  readonly #opening: Opening<'kafka'>;
  readonly #parts: Parts;
  readonly #transaction: Transaction;
  #receipts: Receipt[] = [];
  #layout: Promise<Layout> | undefined;

  constructor(end: TaskTarget, opening: Opening<'kafka'>, parts: Parts) {
    const { order, context } = opening;
    this.#end = end;
    this.#topic = end.topic!;
    this.#timeoutSeconds = end.transactionTimeoutSeconds ?? DEFAULT_LOAD_TRANSACTION_SECONDS;
    this.#opening = opening;
    this.#parts = parts;
    this.#transaction = parts.cluster.transaction(
      `heddle-task-${order.taskId}-${order.slot}`,
      context.signal,
    );
  }

  async settle(instanceId: string): Promise<Receipt | null> {
    await this.#transaction.claim(this.#timeoutSeconds * 1000).catch(this.#explain);
    this.#receipts = receiptsIn(await this.#transaction.notes(), this.#opening.order.taskId);
    return this.#receipts.find((receipt) => receipt.instanceId === instanceId) ?? null;
  }

  async stage(content: Readable): Promise<{ dataset: DatasetRef; rows: number }> {
    const { schemas, dataset } = this.#parts;
    const { system, context } = this.#opening;
    const topic = this.#topic;
    // Reading it throws the error, but that begins only once the topic is ready.
    content.on('error', () => {});
    const encode = await rowWriter(schemas, { system: system.name, topic }, this.#end.key);
    const { partitions, maxBytes } = await (this.#layout ??= this.#provideTopic());

    let batch: Parameters<Transaction['send']>[1] = [];
    let [rows, bytes, keyless] = [0, 0, randomInt(partitions)];
    let sending = Promise.resolve();
    // One batch is on its way while the next is encoded.
    const flush = async (): Promise<void> => {
      await sending;
      sending = this.#transaction.send(topic, batch).catch(this.#explain);
      sending.catch(() => {});
      [batch, bytes, keyless] = [[], 0, (keyless + 1) % partitions];
      context.progress({ phase: 'writing', rows, fraction: null });
    };
    try {
      for await (const lines of linesOf(content)) {
        for (const line of lines) {
          const { key, value } = await encode(line);
          const size = (key?.length ?? 0) + value.length + RECORD_OVERHEAD;
          if (bytes > 0 && bytes + size > maxBytes) await flush();
          batch.push({ partition: key ? partitionOfKey(key, partitions) : keyless, key, value });
          bytes += size;
          rows++;
        }
      }
      if (bytes > 0) await flush();
      await sending;
    } catch (error) {
      // Or it could be written after the abort, and so begin another transaction.
      await sending.catch(() => {});
      if (!(error instanceof Mismatch)) throw error;
      throw new HeddleError(
        'invalid',
        `Row ${rows + 1} does not fit the schema of ${topic}: ${error.message}.`,
      );
    }
    return { dataset, rows };
  }

  async commit(receipt: Receipt): Promise<void> {
    // The receipt needs the topic, even if there were no rows to stage.
    await (this.#layout ??= this.#provideTopic());
    await this.#transaction.commit(this.#topic, noteOf([receipt, ...this.#receipts])).catch(this.#explain);
  }

  async close(): Promise<void> {
    await this.#transaction.abort();
    await this.#parts.cluster.close();
  }

  /** Asking first spares a user who may write to the topic, and not create it. */
  async #provideTopic(): Promise<Layout> {
    const [{ cluster }, topic] = [this.#parts, this.#topic];
    const { topics, failures } = await cluster.metadata([topic]);
    const isMissing = !topics.has(topic) && !failures.has(topic);
    if (isMissing && (await cluster.createTopic({ topic, partitions: this.#end.partitions })))
      this.#opening.context.log('info', `Created the topic ${topic}.`);
    const [{ partitions }, settings] = await Promise.all([
      topics.get(topic) ?? cluster.topic(topic),
      cluster.settings([topic], ['max.message.bytes']),
    ]);
    const allowed = Number(settings.get(topic)?.value?.[0]?.value ?? Infinity);
    return { partitions: partitions.length, maxBytes: Math.min(BATCH_BYTES, allowed - BATCH_OVERHEAD) };
  }

  readonly #explain = (error: unknown): never => {
    const code = (error instanceof KafkaError && error.kafkaCode) || '';
    if (code === 'INVALID_TRANSACTION_TIMEOUT')
      throw invalidField(
        '/target/transactionTimeoutSeconds',
        `${this.#timeoutSeconds} s is more than the brokers' transaction.max.timeout.ms`,
      );
    if (code === 'MESSAGE_TOO_LARGE')
      throw new HeddleError('invalid', `A row is larger than the max.message.bytes of ${this.#topic}.`);
    if (code === 'INVALID_RECORD')
      throw new HeddleError('invalid', `Kafka refused a record for ${this.#topic}.`, {
        hint: "A compacted topic needs the target's key, with no NULL in it.",
      });
    if (!SHUT_OUT.test(code)) throw error;
    throw new HeddleError(
      'conflict',
      `Kafka ended the load's transaction: another run has taken over, or writing took longer than the target's transactionTimeoutSeconds (${this.#timeoutSeconds}).`,
    );
  };
}
