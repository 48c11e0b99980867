import type { DatabaseConfig } from '../../contract/batch/ends/database.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import type { Address, Field, Notify, Protocol, Row, Wire } from './protocol.ts';

const CONNECT_TIMEOUT_MS = 10_000;
const KILL_TIMEOUT_MS = 5000;

function networkHint(error: unknown): string {
  return /certificate|ssl|tls|secure connection|PEM/i.test(messageOf(error))
    ? 'Check `tls`: it needs a server that offers TLS, with a certificate for this host that `tls.ca` vouches for.'
    : 'Check the host and the port, and that the server is up and takes connections from this machine.';
}

/**
 * A connection that follows an abort signal, which is also the time limit of its statements. It throws the signal's reason,
 * `invalid` for what another attempt would meet again, and `unavailable` for the rest.
 */
export class Session {
  readonly #protocol: Protocol;
  readonly #address: Address;
  readonly #signal: AbortSignal;
  readonly #waiting = new Set<(error: unknown) => void>();
  readonly #onAbort = (): void => void this.close();
  #wire!: Wire;
  /** Whether the server may be at work for this connection. */
  #busy = false;
  #ended: Error | undefined;
  #closed: Promise<void> | undefined;

  private constructor(protocol: Protocol, address: Address, signal: AbortSignal) {
    this.#protocol = protocol;
    this.#address = address;
    this.#signal = signal;
  }

  static async open(
    protocol: Protocol,
    config: DatabaseConfig,
    signal: AbortSignal,
    notify: Notify = () => {},
  ): Promise<Session> {
    const session = new Session(protocol, { ...config, port: config.port ?? protocol.defaultPort }, signal);
    await session.#connect(notify);
    return session;
  }

  select(sql: string): Promise<Row[]> {
    return this.#call(() => this.#wire.select(sql));
  }

  /** The first value of the first row. */
  async value(sql: string): Promise<string | null> {
    return (await this.select(sql))[0]?.[0] ?? null;
  }

  fields(sql: string): Promise<Field[]> {
    return this.#call(() => this.#wire.fields(sql));
  }

  execute(sql: string): Promise<number | null> {
    return this.#call(() => this.#wire.execute(sql));
  }

  /** If it is left before its end, the session is good only for closing. */
  async *download(sql: string): AsyncGenerator<Buffer, number> {
    const chunks = this.#wire.download(sql);
    for (;;) {
      const next = await this.#call(() => chunks.next());
      if (next.done) return next.value;
      this.#busy = true;
      yield next.value;
    }
  }

  /** A failure of `bytes` closes the session, so that the server takes no part for the whole, and is thrown as it is. */
  async upload(sql: string, bytes: AsyncIterable<Buffer>): Promise<number> {
    let failure: unknown;
    const fail = (error: unknown): Promise<void> => ((failure = error), this.close());
    async function* watched(): AsyncGenerator<Buffer> {
      try {
        yield* bytes;
      } catch (error) {
        await fail(error);
      }
    }
    return this.#call(() => this.#wire.upload(sql, watched())).catch((error: unknown) => {
      throw failure ?? error;
    });
  }

  /** Stops a statement that is under way, and rolls back what is not committed. It never rejects. */
  close(): Promise<void> {
    return (this.#closed ??= this.#close());
  }

  async #close(): Promise<void> {
    this.#signal.removeEventListener('abort', this.#onAbort);
    // After a break, the connection's id may be another's.
    const running = this.#busy && !this.#ended;
    this.#end(new Error('the connection was closed'));
    if (running) await this.#kill().catch(() => {});
    this.#wire.destroy();
  }

  /** A server does not notice a closed socket until the statement has something to say. */
  #kill(): Promise<void> {
    return withDeadline(undefined, KILL_TIMEOUT_MS, async (signal) => {
      const other = await this.#protocol.connect(this.#address, { signal, notify() {}, lost() {} });
      await other.select(this.#wire.killStatement).finally(() => other.destroy());
    });
  }

  async #connect(notify: Notify): Promise<void> {
    const lost = (error: Error): void => this.#end(error);
    this.#wire = await withDeadline(this.#signal, CONNECT_TIMEOUT_MS, (signal) =>
      this.#protocol.connect(this.#address, { signal, notify, lost }).catch((error: unknown) => {
        throw this.#explain(signal.aborted ? signal.reason : error);
      }),
    );
    this.#signal.addEventListener('abort', this.#onAbort);
    if (this.#signal.aborted) await this.close();
  }

  #end(reason: Error): void {
    this.#ended ??= reason;
    for (const reject of this.#waiting) reject(reason);
  }

  async #call<T>(work: () => Promise<T>): Promise<T> {
    if (this.#ended) throw this.#explain(this.#ended);
    this.#busy = true;
    let stopWaiting!: (error: unknown) => void;
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#waiting.add((stopWaiting = reject));
        work().then(resolve, reject);
      });
    } catch (error) {
      throw this.#explain(error);
    } finally {
      this.#waiting.delete(stopWaiting);
      this.#busy = false;
    }
  }

  #explain(cause: unknown): unknown {
    if (this.#signal.aborted) return this.#signal.reason;
    if (cause instanceof HeddleError) return cause;
    const { product } = this.#protocol;
    const verdict = this.#protocol.judge(cause);
    if (verdict) {
      const { lasting, message, hint } = verdict;
      return new HeddleError(lasting ? 'invalid' : 'unavailable', `${product}: ${message}`, { hint, cause });
    }
    const message = `${product} at ${this.#address.host}:${this.#address.port} cannot be reached: ${messageOf(cause)}`;
    return new HeddleError('unavailable', message, { hint: networkHint(cause), cause });
  }
}
