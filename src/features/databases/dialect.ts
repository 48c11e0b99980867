import type { Protocol, Session } from '../../adapters/sql/index.ts';
import type { Column } from '../loads/index.ts';
import type { Syntax } from './statements.ts';

export type DatabaseType = 'postgres' | 'mysql';

export interface TableName {
  schema: string;
  name: string;
}

export interface FoundTable extends TableName {
  /** The database's guess at its number of rows. */
  estimate: number | null;
  /** False if a rollback does not undo what was written to it. */
  transactional: boolean;
}

export interface TableColumn extends Column {
  /** Computed from the others, and never written. */
  generated?: boolean;
}

export interface CatalogColumn extends TableColumn {
  /** The type as the database prints it. A domain is given as its base type. */
  declared: string;
  /** Set for one of PostgreSQL's row types. */
  composite?: true;
}

/** A table that holds rows, whole: no view, and no partition of another. */
export interface CatalogTable extends TableName {
  estimate: number | null;
  partitioned: boolean;
  primaryKey: string[];
  columns: CatalogColumn[];
}

/** Rows on their way into a table, with the table's own columns for them. */
export interface Delivery {
  columns: TableColumn[];
  /** The types that the source gave, in the same order. */
  sourceTypes: string[];
  csv: AsyncIterable<Buffer>;
}

/** What differs between the databases. A `table` or a `column` that is a string is already quoted. */
export interface Dialect {
  type: DatabaseType;
  protocol: Protocol;
  syntax: Syntax;
  /** The parts of a table's name in OpenLineage. */
  path(database: string, schema: string | undefined, table: string): string[];

  quote(this: void, identifier: string): string;
  text(this: void, value: string): string;
  /** A literal for a UTC time such as 2026-01-31 12:00:00.000000. */
  timestamp(utc: string): string;
  /** The column as text that compares with a `text` literal byte by byte. */
  bytewise(column: Column): string;

  /** Makes values print and parse in one way, whatever the server's settings. */
  settings: string;
  readOnly: string;
  begin: string;
  selectVersion: string;
  selectSchema: string;
  /** Whether an error says only that the statement cannot run in a transaction. */
  refusesTransactions?(error: unknown): boolean;

  /** Those whose name is this in any case. With no schema, only those that a bare name can mean. */
  tables(session: Session, name: string, schema?: string): Promise<FoundTable[]>;
  tableColumns(session: Session, table: string): Promise<CatalogColumn[]>;
  /** The tables of these schemas, in two queries. Without any, those of the database that the session is in. */
  catalog(session: Session, schemas?: string[]): Promise<CatalogTable[]>;
  typeOf(declared: string): Omit<Column, 'name' | 'nullable'>;

  /** `rest` is the statement from FROM on. Yields the CSV of a `RowStream`, and returns the number of rows. */
  read(session: Session, columns: Column[], rest: string): AsyncGenerator<Buffer, number>;
  /** Opens a transaction, and gives the statement with which other sessions see what it sees. */
  shareSnapshot?(session: Session): Promise<string>;

  /** The type to create a column with. `keys` is the number of columns in the key, if it is one of them. */
  declare(column: Column, keys?: number): string;
  /** Throws for a name that the database would shorten. */
  checkName?(name: string): void;
  tableOptions: string;
  /** Set if CREATE TABLE commits at once. Drops the table unless it has rows. */
  undoCreate?(session: Session, table: string): Promise<void>;
  write(session: Session, table: string, rows: Delivery): Promise<number>;
  /** Makes a temporary table in the shape of an empty SELECT, with a column that numbers rows as they come. */
  createStage(session: Session, stage: string, select: string, counter: string): Promise<void>;
  /** Set if the planner knows nothing of a temporary table until it is told. */
  analyze?(session: Session, table: string): Promise<unknown>;
  /** Lets an INSERT give values to identity columns. */
  overriding: string;
  /** An UPDATE of `table` as t from `stage` as s. */
  updateFrom(table: string, stage: string, columns: string[], match: string): string;

  /** The statement that makes the table of receipts unless another load just has, and the clause that skips a receipt that is there. */
  receipts: { create(table: string): string; skipExisting: string };
  /** Locks by name, held until the session ends. Each gives a statement. */
  locks: {
    /** Selects 1 if it got the lock. */
    take(name: string): string;
    release(name: string): string;
    /** Selects the id of the session that has it. */
    holder(name: string): string;
    /** Ends a session, if it is still there. */
    evict(session: Session, id: string): Promise<void>;
  };
}
