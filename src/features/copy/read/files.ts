import { stat } from 'node:fs/promises';
import type { Bytes } from '../../../adapters/duckdb/index.ts';
import type { FileFormat } from '../../../contract/batch/ends/formats.ts';
import type { LocalFile } from '../../loads/index.ts';
import { cell, ORIGIN, readCopyCsv, type Relation, type Workshop } from '../relation.ts';
import { csvReader } from './csv.ts';
import { jsonLinesReader } from './json-lines.ts';
import { jsonReader } from './json.ts';
import { readParquet } from './parquet.ts';
import type { FormatReader, Reading } from './reading.ts';
import { RowWriter, type Batch } from './row-writer.ts';

export type RowFormat = Exclude<FileFormat, 'binary'>;

const readers = { csv: csvReader, json: jsonReader, jsonl: jsonLinesReader, excel: csvReader };

export async function sizeOf(files: LocalFile[]): Promise<number> {
  let bytes = 0;
  for (const { path } of files) bytes += (await stat(path)).size;
  return bytes;
}

async function* batchesOf(
  files: LocalFile[],
  reader: FormatReader,
  writer: RowWriter,
): AsyncGenerator<Batch> {
  for (const [index, file] of files.entries()) {
    writer.file = index;
    yield* reader.read(file);
  }
  yield* writer.take(true);
}

/** DuckDB takes each batch while the reader finds the next. A new statement starts whenever the rows gain columns. */
async function insert(
  batches: AsyncGenerator<Batch>,
  { db }: Workshop,
  widen: (width: number) => Promise<void>,
): Promise<void> {
  let next = await batches.next();
  async function* sameWidth(width: number): Bytes {
    for (; !next.done && next.value.width === width; next = await batches.next()) yield next.value.bytes;
  }
  while (!next.done) {
    const { width } = next.value;
    await widen(width);
    const cells = Array.from({ length: width }, (_, index): [string, string] => [cell(index), 'VARCHAR']);
    await db.query(
      `INSERT INTO source FROM ${readCopyCsv(await db.inlet(sameWidth(width)), [...ORIGIN, ...cells])}`,
    );
  }
}

/** Reads files into the table `source`, with what is malformed as bad rows. */
export async function readFiles(
  { format, files }: { format: RowFormat; files: LocalFile[] },
  { options, expected }: Pick<Reading, 'options' | 'expected'>,
  workshop: Workshop,
): Promise<Relation> {
  const { db, context } = workshop;
  if (format === 'parquet' && files.length > 0) return readParquet(files, workshop);
  const writer = new RowWriter();
  const size = await sizeOf(files);
  let read = 0;
  const onRead = (bytes: number): void =>
    context.progress({
      phase: 'reading',
      rows: writer.count,
      fraction: size ? (read += bytes) / size : null,
    });
  const open = readers[format === 'parquet' ? 'jsonl' : format];
  const reader = open({ options, expected, writer, onRead, signal: context.signal, log: context.log });

  await db.query(`CREATE TABLE source (${ORIGIN.map((column) => column.join(' ')).join(', ')})`);
  let columns = 0;
  async function widen(width: number): Promise<void> {
    const added = Array.from(
      { length: width - columns },
      () => `ALTER TABLE source ADD ${cell(columns++)} VARCHAR`,
    );
    if (added.length > 0) await db.query(added.join(';'));
  }
  const batches = batchesOf(files, reader, writer);
  await insert(batches, workshop, widen).finally(() => void batches.return(undefined));
  await widen(writer.names.length);
  return { from: 'source', files: files.map(({ name }) => name), delimiter: ',', ...reader.finish() };
}
