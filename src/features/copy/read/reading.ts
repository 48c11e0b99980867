import type { LocalFile } from '../../loads/index.ts';
import type { ReadOptions } from '../options.ts';
import type { Field, Workshop } from '../relation.ts';
import type { Batch, RowWriter } from './row-writer.ts';

export interface Watch {
  signal: AbortSignal;
  /** Told the bytes of each piece that is read from the disk. */
  onRead?: (bytes: number) => void;
}

export interface Reading extends Watch, Pick<Workshop['context'], 'log'> {
  options: ReadOptions;
  /** The names that the declared columns or the target lead one to expect, in order. */
  expected: string[];
  writer: RowWriter;
}

/** Reads the files of one format into the writer. */
export interface FormatReader {
  /** Hands on the writer's batches as they fill. */
  read(file: LocalFile): AsyncIterable<Batch>;
  /** What was found, once every file is read. */
  finish(): { columns: Field[]; delimiter?: string };
}
