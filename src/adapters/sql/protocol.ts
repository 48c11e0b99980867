import type { DatabaseConfig } from '../../contract/batch/ends/database.ts';

/** Each value as the server prints it. */
export type Row = (string | null)[];

/** Takes a notice or a warning of the server. */
export type Notify = (level: 'info' | 'warn', message: string) => void;

export type Address = DatabaseConfig & { port: number };

/** A result's column, with its type as the database declares it. */
export interface Field {
  name: string;
  type: string;
}

/** One connection. Its calls come one at a time, and throw the client library's own errors. */
export interface Wire {
  /** Ends this connection and what it is running, when sent on another. */
  killStatement: string;
  select(sql: string): Promise<Row[]>;
  fields(sql: string): Promise<Field[]>;
  /** Keeps none of the rows that the statement returns. Gives how many it changed, if it tells. */
  execute(sql: string): Promise<number | null>;
  /** Yields the statement's output as bytes, and returns the number of rows. */
  download(sql: string): AsyncGenerator<Buffer, number>;
  /** Feeds bytes to the statement, and gives the number of rows. */
  upload(sql: string, bytes: AsyncIterable<Buffer>): Promise<number>;
  destroy(): void;
}

export interface Verdict {
  /** Whether another attempt would meet the same. */
  lasting: boolean;
  message: string;
  hint?: string;
}

export interface Protocol {
  product: string;
  defaultPort: number;
  /** Drops the connection when the signal aborts. `lost` is called if the connection breaks afterwards. */
  connect(
    address: Address,
    events: { signal: AbortSignal; notify: Notify; lost: (error: Error) => void },
  ): Promise<Wire>;
  /** Undefined for an error that is not the server's answer. */
  judge(error: unknown): Verdict | undefined;
}
