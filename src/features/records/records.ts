import type { PlainFormat, RecordContent } from '../../contract/schemas/payload.ts';
import type {
  Encoding,
  FollowEvent,
  FollowQuery,
  Produced,
  ProduceRequest,
} from '../../contract/schemas/records.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { HeddleError, invalid, invalidField } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { Reply } from '../../platform/http/handlers.ts';
import { Mismatch, parseExact, type Schemas } from '../schemas/index.ts';
import type { Systems } from '../systems/index.ts';
import { browse, type TopicAccess } from './browse.ts';
import { chooseSchema, schemaLike, type Target } from './choose-schema.ts';
import { decodeContent, shorten, type RawContent } from './decode.ts';
import { encodeBySchema, encodePlain, type Input } from './encode.ts';
import { follow } from './follow.ts';

/** Each follower asks Kafka several times a second. */
const MAX_FOLLOWERS = 50;

/** Cuts the key and the value to `length` characters. What cannot be decoded is given as bytes, with the reason. */
export type Decoder = (raw: RawContent, length: number) => Promise<RecordContent>;

/** Turns a Mismatch into the API's error, with its paths below `at`. */
function refuseAt(at: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof Mismatch
      ? invalid(error.errors.map(({ path, message }) => ({ path: at + path, message })))
      : error;
  };
}

/** Reads and writes the records of topics. */
export class Records {
  readonly #systems: Systems;
  readonly #schemas: Schemas;
  #followers = 0;

  constructor(systems: Systems, schemas: Schemas) {
    this.#systems = systems;
    this.#schemas = schemas;
  }

  /** For the records of one request: the system's registry is looked up once. */
  async decoder(system: string): Promise<Decoder> {
    const codecs = (await this.#schemas.registries.find(system))?.codecs ?? null;
    return async (raw, length) => shorten(await decodeContent(raw, codecs), length);
  }

  /**
   * Encodes with the schema that `like` was written with, else as the topic's records are. Null is a tombstone.
   * Throws `invalid`, with paths relative to the value.
   */
  async encode(
    system: string,
    topic: string,
    part: Target['part'],
    input: Input,
    like?: Buffer | null,
  ): Promise<Buffer | null> {
    return this.#encode({ system, topic, part }, input, {}, like).catch(refuseAt(''));
  }

  feature(): Feature {
    return {
      handlers: {
        'records.list': async ({ params, query, signal }) =>
          browse(await this.#access(params.topic, query.system), query, signal),
        'records.follow': ({ params, query, signal }) => this.#follow(params.topic, query, signal),
        'records.produce': async ({ params, query, body, bodyText }) => {
          const { system = DEFAULT_NAME, dryRun = false } = query;
          // The parsed body holds long numbers as strings, and they would be written as such.
          const { key, value } = parseExact(bodyText?.trim() || '{}') as ProduceRequest;
          const produced = await this.#produce(system, params.topic, { ...body, key, value }, dryRun);
          return new Reply(produced, { status: dryRun ? 200 : 201 });
        },
      },
    };
  }

  async #access(topic: string, system = DEFAULT_NAME): Promise<TopicAccess> {
    const [cluster, registry] = await Promise.all([
      this.#systems.kafka(system),
      this.#schemas.registries.find(system),
    ]);
    return { topic, cluster, codecs: registry?.codecs ?? null };
  }

  async *#follow(topic: string, query: FollowQuery, signal: AbortSignal): AsyncGenerator<FollowEvent> {
    if (this.#followers >= MAX_FOLLOWERS) {
      throw new HeddleError(
        'too_many_requests',
        `This server is already following topics for ${MAX_FOLLOWERS} callers.`,
      );
    }
    this.#followers++;
    try {
      yield* follow(() => this.#access(topic, query.system), query, signal);
    } finally {
      this.#followers--;
    }
  }

  async #encode(
    target: Target,
    input: Input,
    encoding: Encoding,
    like?: Buffer | null,
  ): Promise<Buffer | null> {
    if ('value' in input && input.value === null) return null;
    const { format, subject, schemaId, messageType } = encoding;
    if (format && format !== 'registry') {
      if ((subject ?? schemaId ?? messageType) === undefined) return encodePlain(input, format);
      throw Mismatch.at('', `cannot have both a schema and the format ${format}`);
    }
    const chosen =
      (like && (await schemaLike(this.#schemas, target.system, like))) ??
      (await chooseSchema(this.#schemas, target, encoding));
    return chosen ? encodeBySchema(input, chosen.codec, chosen.messageType) : encodePlain(input, undefined);
  }

  async #produce(system: string, topic: string, request: ProduceRequest, dryRun: boolean): Promise<Produced> {
    const { cluster, codecs } = await this.#access(topic, system);
    const { partition, keyEncoding, valueEncoding } = request;
    const count = (await cluster.topic(topic)).partitions.length;
    if (partition !== undefined && partition >= count)
      throw invalidField('/partition', `must be below ${count}`);
    if (request.value === undefined && request.valueText === undefined) {
      throw invalidField('/value', 'is required', 'Send null for a tombstone.');
    }
    const encodePart = (part: Target['part'], encoding: Encoding = {}): Promise<Buffer | null> => {
      const [value, text] = [request[part], request[`${part}Text`]];
      if (value !== undefined && text !== undefined)
        throw invalidField(`/${part}Text`, `cannot be given with ${part}`);
      const input = text === undefined ? { value: value ?? null } : { text };
      return this.#encode({ system, topic, part }, input, encoding).catch(refuseAt(`/${part}`));
    };
    const record = {
      key: await encodePart('key', keyEncoding),
      value: await encodePart('value', valueEncoding),
      headers: Object.entries(request.headers ?? {}).map(([key, text]) => ({
        key,
        value: text === null ? null : Buffer.from(text),
      })),
    };
    const [written] = dryRun ? [] : await cluster.produce(topic, [{ ...record, partition }]);
    const plain = ({ format }: Encoding = {}): PlainFormat | undefined =>
      format === 'registry' ? undefined : format;
    const content = await decodeContent(record, codecs, {
      keyFormat: plain(keyEncoding),
      valueFormat: plain(valueEncoding),
    });
    return {
      partition: written?.partition ?? partition ?? null,
      offset: written?.offset ?? null,
      ...shorten(content),
    };
  }
}
