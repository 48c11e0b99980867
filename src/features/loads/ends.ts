import type { Readable } from 'node:stream';
import type { FileFormat } from '../../contract/batch/ends/formats.ts';
import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import type { Mark } from '../../contract/batch/incremental.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { SystemSpec, SystemType } from '../../contract/systems.ts';
import type { Extent, LoadContext, LoadOrder, Receipt } from './load.ts';

export interface Column {
  name: string;
  /**
   * As DuckDB spells it: BOOLEAN, SMALLINT, INTEGER, BIGINT, UBIGINT, FLOAT, DOUBLE, DECIMAL(p,s), DATE, TIME, TIMESTAMP,
   * TIMESTAMPTZ, UUID, JSON, BLOB or VARCHAR. What fits none of them without loss is VARCHAR.
   */
  type: string;
  nullable: boolean;
  /** In characters. */
  maxLength?: number;
  /** A target fills it in when the rows lack it. */
  hasDefault?: boolean;
  /** Set on a VARCHAR that holds numbers with no fixed scale, or more digits than DECIMAL has. */
  numeric?: boolean;
  /** Its declaration in a database, which another of that type can copy. */
  native?: { system: 'postgres' | 'mysql'; type: string };
}

/**
 * Rows as bytes, in the CSV of PostgreSQL's COPY: UTF-8, no header, commas, double quotes and LF. NULL is an empty field
 * and the empty text is "". Booleans are t, f, true or false; times are ISO with a space, TIMESTAMPTZ at +00; a BLOB is \x
 * and hex digits.
 */
export interface RowStream {
  columns: Column[];
  /** May be read side by side or one after another. Each holds whole rows. */
  parts: (() => Readable)[];
  /** The source's own count, once every part has ended. */
  count(): number;
  /** A guess at it beforehand, for the progress bar. */
  expected?: number;
}

/** A file on this host, which must not be changed. */
export interface LocalFile {
  path: string;
  /** What to call it before users. */
  name: string;
}

export const isGzip = (name: string): boolean => /\.gz$/i.test(name);

/** The names in a path into JSON, such as data.items. JSONPath's `$.` before it and `[*]` after it are passed over. */
export function namesInPath(path: string): string[] {
  return path
    .replaceAll(/^\$(?=$|[.[])|\[\*?\]$/g, '')
    .split('.')
    .filter(Boolean);
}

export interface FileSet {
  format: FileFormat;
  files: LocalFile[];
  /** Known where the source has a schema, as a topic may. */
  columns?: Column[];
  /** Records that the source could not turn into lines. */
  rejected?: { count: number; rows: Iterable<BadRow> | AsyncIterable<BadRow> };
  /** A topic's position after these records. It has applied the bounds itself. */
  mark?: Mark;
  datasets?: DatasetRef[];
}

/** Which rows to read. Values are a `Mark`'s text; a time with no zone is UTC. */
export interface Bounds {
  /** Left out for a topic, which is cut by its offsets or, for timestamps, its records' times. */
  column?: string;
  type: Mark['type'];
  from?: { value: string; inclusive: boolean };
  before?: string;
  /** Also the rows whose cursor is NULL. */
  nulls: boolean;
}

/** A database gives rows, and applies the bounds. */
export interface RowSource {
  gives: 'rows';
  describe(): Promise<Column[]>;
  read(bounds?: Bounds): Promise<RowStream>;
  countNulls(column: string): Promise<number>;
  close(): Promise<void>;
}

/** Anything else gives files. It may use the bounds to fetch less, and they are applied to the column afterwards. */
export interface FileSource {
  gives: 'files';
  read(bounds?: Bounds): Promise<FileSet>;
  close(): Promise<void>;
}

export type Source = RowSource | FileSource;

interface Committer {
  /** As `Load.settle`. */
  settle(instanceId: string): Promise<Receipt | null>;
  /** Makes what was staged visible together with the receipt. Throws if a later fence has settled the instance. */
  commit(receipt: Receipt): Promise<void>;
  /** Drops what was staged and not committed. It never rejects. */
  close(): Promise<void>;
}

/** A table. */
export interface RowTarget extends Committer {
  takes: 'rows';
  /** Null if the table is missing, and `stage` is to create it. */
  describe(): Promise<Column[] | null>;
  /**
   * Called once, even with no rows. The columns have the table's own names. Of two rows with one merge key, the later stays.
   * `extent` is the load's, for the window's tokens in `sqlBefore` and `sqlAfter`. Gives the rows taken.
   */
  stage(rows: RowStream, extent?: Extent): Promise<{ rows: number }>;
}

/** A folder or a topic. */
export interface FileTarget extends Committer {
  takes: 'files';
  format: FileFormat;
  /**
   * Called once, or for binary files once each with the source's name for it. `columns` describes the rows. Gives the
   * dataset that it will be, and the records taken if the target counts them.
   */
  stage(
    content: Readable,
    about: { name?: string; columns?: Column[] },
  ): Promise<{ dataset: DatasetRef; rows?: number }>;
}

export type Target = RowTarget | FileTarget;

export interface Opening<T extends SystemType> {
  system: SystemSpec<T>;
  order: LoadOrder;
  context: LoadContext;
}

/** What Heddle can do with one type of system. Opening an end connects to nothing yet. */
export interface SystemDriver<T extends SystemType> {
  /** Left out for Kafka, which the systems feature tests. */
  test?(system: SystemSpec<T>, signal: AbortSignal): Promise<ConnectionTest>;
  /** In OpenLineage's naming. The system is masked, and the end's paths may still hold tokens. */
  dataset(system: SystemSpec<T>, end: TaskSource | TaskTarget): DatasetRef;
  /** When a task is saved: throws `invalid` for what its schema cannot tell, at a path below `at`. It connects to nothing. */
  check?(end: TaskSource | TaskTarget, at: '/source' | '/target'): void;
  source(end: TaskSource, opening: Opening<T>): Source;
  target?(end: TaskTarget, opening: Opening<T>): Target;
}

export type SystemDrivers = { [T in SystemType]?: SystemDriver<T> };

/** Throws for a type of system that no driver is registered for. */
export function driverOf<T extends SystemType>(drivers: SystemDrivers, system: { type: T }): SystemDriver<T> {
  const driver = drivers[system.type];
  if (!driver) throw new Error(`No driver is registered for systems of type ${system.type}.`);
  return driver;
}
