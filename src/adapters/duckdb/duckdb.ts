import type { ChildProcess } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { join, resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { embeddedDefaults, type EmbeddedConfig } from '../../contract/engines.ts';
import { HeddleError } from '../../platform/errors.ts';
import { makePipe, openForReading, openForWriting } from './pipes.ts';
import { forkDuckDb } from './process.ts';
import { literal } from './sql.ts';

/** DuckDB's limit counts its buffers alone, so a part of the engine's memory is left for the rest of the process. */
const COUNTED_SHARE = 0.75;
const LEAST_MB = 64;

export type Bytes = AsyncIterable<Buffer>;

type Answer = { id: number; rows: unknown[] } | { id: number; error: string };

/** DuckDB refused a statement. The message is its own, without the statement. */
export class QueryError extends Error {}

function failureOf(message: string): Error {
  const [cause = message] = message.split('\n\n');
  if (!cause.includes('Out of Memory Error')) return new QueryError(cause);
  return new HeddleError('invalid', `The load needs more memory than its engine allows. ${cause}`, {
    hint: "Raise the engine's memoryMb, or lower its threads.",
  });
}

/** One DuckDB, in a process that starts with the first statement. Run one statement at a time. */
export class DuckDb {
  /** The only folder that statements reach once it is sealed. */
  readonly folder: string;
  readonly #settings: Record<string, string>;
  readonly #signal: AbortSignal;
  readonly #fork: () => ChildProcess;
  readonly #waiting = new Map<number, { resolve(rows: unknown[]): void; reject(error: unknown): void }>();
  readonly #inlets = new Map<string, Bytes>();
  readonly #links: string[] = [];
  #child: ChildProcess | undefined;
  #ended: Promise<unknown> = Promise.resolve();
  #sealing: Promise<unknown> | undefined;
  #failure: unknown;
  #count = 0;

  constructor(config: EmbeddedConfig, scratchDir: string, signal: AbortSignal, fork = forkDuckDb) {
    this.#fork = fork;
    this.folder = join(scratchDir, 'duckdb');
    this.#signal = signal;
    this.#settings = {
      memory_limit: `${Math.max((config.memoryMb ?? embeddedDefaults.memoryMb) * COUNTED_SHARE, LEAST_MB)}MiB`,
      threads: String(config.threads ?? availableParallelism()),
      temp_directory: join(this.folder, 'spill'),
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      allow_community_extensions: 'false',
      allow_persistent_secrets: 'false',
    };
  }

  /** Starts the process, so that it comes up while the source is being fetched. */
  start(): ChildProcess {
    if (this.#child) return this.#child;
    mkdirSync(this.folder, { recursive: true });
    const child = this.#fork();
    child.send({ folder: this.folder, settings: this.#settings });
    let said = '';
    child.stderr?.setEncoding('utf8').on('data', (text: string) => (said = (said + text).slice(0, 1000)));
    child.on('message', (answer: Answer) => {
      const waiting = this.#waiting.get(answer.id);
      this.#waiting.delete(answer.id);
      if ('error' in answer) waiting?.reject(failureOf(answer.error));
      else waiting?.resolve(answer.rows);
    });
    child.on('error', (error) => this.#fail(error));
    child.on('close', (code, signal) =>
      this.#fail(new Error(`DuckDB ended with ${signal ?? code}. ${said}`.trim())),
    );
    this.#ended = new Promise((resolve) => child.on('exit', resolve).on('close', resolve));
    this.#child = child;
    const abort = (): void => void this.close();
    if (this.#signal.aborted) abort();
    this.#signal.addEventListener('abort', abort);
    child.once('close', () => this.#signal.removeEventListener('abort', abort));
    return child;
  }

  /** A name that no table has yet. */
  table(): string {
    return `t${++this.#count}`;
  }

  /** A new path in its folder. */
  path(extension: string): string {
    this.start();
    return join(this.folder, `${++this.#count}.${extension}`);
  }

  /** Gives a file a path in its folder, which stays readable once it is sealed. */
  async link(file: string, extension: string): Promise<string> {
    const path = this.path(extension);
    await symlink(resolve(file), path);
    this.#links.push(path);
    return path;
  }

  /** A file name, as SQL, from which one later statement can read these bytes. */
  async inlet(bytes: Bytes): Promise<string> {
    const path = this.path('in');
    await makePipe(path);
    this.#inlets.set(path, bytes);
    return literal(path);
  }

  /** Gives the last statement's rows, as JSON has them: integers of 64 bits and more are text. */
  async query<Row = unknown>(sql: string): Promise<Row[]> {
    const done = new AbortController();
    const inlets = [...this.#inlets].filter(([path]) => sql.includes(literal(path)));
    const feeding = inlets.map(([path, bytes]) => this.#feed(path, bytes, done.signal));
    try {
      const [rows] = await Promise.all([this.#send(sql), ...feeding]);
      return rows as Row[];
    } finally {
      done.abort();
    }
  }

  /** Runs a statement whose result is one number, such as a count. */
  async count(sql: string): Promise<number> {
    const [row = {}] = await this.query<Record<string, unknown>>(sql);
    return Number(Object.values(row)[0]);
  }

  /** The bytes of `COPY (select) TO`. Once they have ended, it returns the number of rows. */
  async *copyOut(select: string, options: string): AsyncGenerator<Buffer, number> {
    const path = this.path('out');
    await makePipe(path);
    const { stream, release } = openForReading(path);
    const copying = this.count(`COPY (${select}) TO ${literal(path)} (${options}, USE_TMP_FILE false)`);
    void copying.catch((error: Error) => stream.destroy(error)).finally(release);
    yield* stream;
    return await copying;
  }

  /** Call it before users' SQL. From then on no statement reaches another folder or the network, or changes a setting. */
  async seal(): Promise<void> {
    await (this.#sealing ??= this.query(`SET allowed_directories = [${literal(this.folder)}];
      SET allowed_paths = [${this.#links.map(literal).join(', ')}]::VARCHAR[];
      SET enable_external_access = false; SET lock_configuration = true`));
  }

  async close(): Promise<void> {
    this.#fail(new Error('DuckDB is closed.'));
    this.#child?.kill('SIGKILL');
    await this.#ended;
  }

  /** Rejects only if the bytes fail. If DuckDB stops reading them, its own answer says why. */
  async #feed(path: string, bytes: Bytes, signal: AbortSignal): Promise<void> {
    this.#inlets.delete(path);
    await pipeline(bytes, await openForWriting(path, signal), { signal }).catch(
      (error: NodeJS.ErrnoException) => {
        if (error.code !== 'EPIPE') throw error;
      },
    );
  }

  #send(sql: string): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      if (this.#failure) return reject(this.#failure);
      const id = ++this.#count;
      this.#waiting.set(id, { resolve, reject });
      this.start().send({ id, sql });
    });
  }

  #fail(error: unknown): void {
    this.#failure ??= this.#signal.reason ?? error;
    for (const waiting of this.#waiting.values()) waiting.reject(this.#failure);
    this.#waiting.clear();
  }
}
