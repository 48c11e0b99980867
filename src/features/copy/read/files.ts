import { stat } from 'node:fs/promises';
import type { Bytes, DuckDb } from '../../../adapters/duckdb/index.ts';
import type { FileFormat } from '../../../contract/batch/ends/formats.ts';
import type { LocalFile } from '../../loads/index.ts';
import { cell, ORIGIN, readCopyCsv, type Relation, type Workshop } from '../relation.ts';
import { csvReader } from './csv.ts';
import { excelReader } from './excel.ts';
import { jsonLinesReader } from './json-lines.ts';
import { jsonReader } from './json.ts';
import { readParquet } from './parquet.ts';
import type { FormatReader, Reading } from './reading.ts';
import { RowWriter, type Batch } from './row-writer.ts';

export type RowFormat = Exclude<FileFormat, 'binary'>;

const readers = { csv: csvReader, json: jsonReader, jsonl: jsonLinesReader, excel: excelReader };

export async function sizeOf(files: LocalFile[]): Promise<number> {
  let bytes = 0;
  for (const { path } of files) bytes += (await stat(path)).size;
  return bytes;
}

/** Gives an `onRead` that reports how much of the files has been read. */
export async function progressOf(
  files: LocalFile[],
  phase: string,
  rows: () => number,
  context: Workshop['context'],
): Promise<(bytes: number) => void> {
  const size = await sizeOf(files);
  let read = 0;
  return (bytes) => context.progress({ phase, rows: rows(), fraction: Math.min((read += bytes) / size, 1) });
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
async function store(batches: AsyncGenerator<Batch>, writer: RowWriter, db: DuckDb): Promise<string> {
  const table = db.table();
  const columns = [...ORIGIN];
  async function widen(width: number): Promise<void> {
    for (let place = columns.length - ORIGIN.length; place < width; place++) {
      columns.push([cell(place), 'VARCHAR']);
      await db.query(`ALTER TABLE ${table} ADD ${cell(place)} VARCHAR`);
    }
  }
  db.start();
  let next = await batches.next();
  async function* ofWidth(width: number): Bytes {
    for (; !next.done && next.value.width === width; next = await batches.next()) yield next.value.bytes;
  }
  columns.push(
    ...Array.from({ length: next.value?.width ?? 0 }, (_, place): [string, string] => [
      cell(place),
      'VARCHAR',
    ]),
  );
  await db.query(`CREATE TABLE ${table} (${columns.map((column) => column.join(' ')).join(', ')})`);
  while (!next.done) {
    const { width } = next.value;
    await widen(width);
    await db.query(`INSERT INTO ${table} FROM ${readCopyCsv(await db.inlet(ofWidth(width)), columns)}`);
  }
  await widen(writer.names.length);
  return table;
}

/** Reads files into a table, with what is malformed as bad rows. */
export async function readFiles(
  { format, files }: { format: RowFormat; files: LocalFile[] },
  { options, expected }: Pick<Reading, 'options' | 'expected'>,
  workshop: Workshop,
): Promise<Relation> {
  const { db, context } = workshop;
  if (format === 'parquet' && files.length > 0) return readParquet(files, workshop);
  const writer = new RowWriter();
  const onRead = await progressOf(files, 'reading', () => writer.count, context);
  const open = readers[format === 'parquet' ? 'jsonl' : format];
  const reader = open({ options, expected, writer, onRead, signal: context.signal, log: context.log });
  const batches = batchesOf(files, reader, writer);
  const table = await store(batches, writer, db).finally(() => void batches.return(undefined));
  return { from: table, files: files.map(({ name }) => name), delimiter: ',', ...reader.finish() };
}
