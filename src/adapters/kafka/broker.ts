import { isIP } from 'node:net';
import {
  type API,
  apiVersionsV3,
  Connection,
  type ConnectionOptions,
  protocolAPIsById,
  ResponseError,
  TimeoutError,
} from '@platformatic/kafka';
import pLimit from 'p-limit';
import { KafkaError, reasonOf } from './errors.ts';

export const CLIENT_ID = 'heddle';
export const CONNECT_TIMEOUT_MS = 5_000;
export const REQUEST_TIMEOUT_MS = 20_000;

/** A broker answers one request at a time on each connection, so a sweep and a user's request need several. */
const MAX_CONNECTIONS = 4;

type ApiVersion = Pick<API<[], unknown>, 'key' | 'version'>;

/** A broker answers a bad bearer token without an error code, with JSON that has a `status` (RFC 7628). */
function refuseIfChallenged(answer: Buffer, done: (error: Error | null, answer: Buffer) => void): void {
  done(answer.includes('"status"') ? new Error(`it refused the token: ${answer.toString()}`) : null, answer);
}

/** One broker address. Connections are opened on demand, and one that fails is thrown away. */
export class Broker {
  readonly address: string;
  readonly #host: string;
  readonly #port: number;
  readonly #options: ConnectionOptions;
  readonly #limit = pLimit(MAX_CONNECTIONS);
  readonly #open = new Set<Connection>();
  readonly #idle: Connection[] = [];
  #versions = new Map<number, { minVersion: number; maxVersion: number }>();
  /** Set from a time-out until the broker answers again. Meanwhile requests fail at once, so that it delays no sweep. */
  #silence: KafkaError | undefined;
  #probing = false;
  #closed = false;

  constructor(host: string, port: number, { tls, sasl }: Pick<ConnectionOptions, 'tls' | 'sasl'>) {
    this.address = `${host}:${port}`;
    this.#host = host;
    this.#port = port;
    this.#options = {
      tls,
      sasl: sasl?.mechanism === 'OAUTHBEARER' ? { ...sasl, authBytesValidator: refuseIfChallenged } : sasl,
      tlsServerName: isIP(host) === 0,
      connectTimeout: CONNECT_TIMEOUT_MS,
      requestTimeout: REQUEST_TIMEOUT_MS,
    };
  }

  /** Resolves with the whole answer even if items in it carry error codes. Throws a KafkaError if there is no answer. */
  send<Args extends unknown[], Answer>(api: API<Args, Answer>, ...args: Args): Promise<Answer> {
    return this.#withConnection(async (connection) => {
      if (!this.#speaks(api)) {
        const request = `${protocolAPIsById[api.key]} v${api.version}`;
        throw new Error(`it does not speak ${request}; Heddle needs Kafka 3.1 or later`);
      }
      try {
        return await api.async(connection, ...args);
      } catch (error) {
        if (error instanceof ResponseError) return error.response as Answer;
        throw error;
      }
    });
  }

  speaks(api: ApiVersion): Promise<boolean> {
    return this.#withConnection(() => Promise.resolve(this.#speaks(api)));
  }

  close(): void {
    this.#closed = true;
    for (const connection of this.#open) this.#discard(connection);
  }

  #speaks({ key, version }: ApiVersion): boolean {
    const range = this.#versions.get(key);
    return range !== undefined && range.minVersion <= version && version <= range.maxVersion;
  }

  #withConnection<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#limit(() => {
      if (this.#closed) throw new KafkaError(`The connection to broker ${this.address} was closed`);
      if (!this.#silence) return this.#attempt(work);
      if (!this.#probing) void this.#probe();
      throw this.#silence;
    });
  }

  async #probe(): Promise<void> {
    this.#probing = true;
    await this.#attempt(() => Promise.resolve()).catch(() => {});
    this.#probing = false;
  }

  async #attempt<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const connection = this.#take();
    const isNew = !connection.isConnected();
    try {
      if (isNew) await this.#connect(connection);
      const result = await work(connection);
      this.#idle.push(connection);
      this.#silence = undefined;
      return result;
    } catch (error) {
      this.#discard(connection);
      const reason = reasonOf(error);
      const shutOut = isNew && reason.startsWith('Connection closed');
      const failure = new KafkaError(`Broker ${this.address}: ${shutOut ? this.#whyShutOut() : reason}`);
      this.#silence = error instanceof TimeoutError ? failure : undefined;
      // The others would not answer either, and one that looks connected would pass for a sign of life.
      if (this.#silence) for (const idle of this.#idle.splice(0)) this.#discard(idle);
      throw failure;
    }
  }

  /** A listener that wants more than it was given hangs up without a word. */
  #whyShutOut(): string {
    const { tls, sasl } = this.#options;
    const lacking = [
      ...(tls ? (tls.cert ? [] : ['a client certificate']) : ['TLS']),
      ...(sasl ? [] : ['SASL']),
    ];
    const guess = lacking.length > 0 ? `; its listener may need ${lacking.join(' or ')}` : '';
    return `it closed a new connection${guess}`;
  }

  #take(): Connection {
    for (let idle = this.#idle.pop(); idle; idle = this.#idle.pop()) {
      if (idle.isConnected()) return idle;
      this.#discard(idle);
    }
    const connection = new Connection(CLIENT_ID, this.#options);
    // A socket's error also fails the request that is using it, which is where it is reported.
    connection.on('error', () => {});
    this.#open.add(connection);
    return connection;
  }

  async #connect(connection: Connection): Promise<void> {
    await connection.connect(this.#host, this.#port);
    const { apiKeys } = await new Promise<apiVersionsV3.ApiVersionsResponse>((resolve, reject) => {
      const timer = setTimeout(() => reject(new TimeoutError('it does not answer')), CONNECT_TIMEOUT_MS);
      apiVersionsV3.api
        .async(connection, CLIENT_ID, '1')
        .finally(() => clearTimeout(timer))
        .then(resolve, reject);
    });
    this.#versions = new Map(apiKeys.map((range) => [range.apiKey, range]));
  }

  #discard(connection: Connection): void {
    this.#open.delete(connection);
    connection.socket?.destroy();
    connection.close(() => {});
  }
}
