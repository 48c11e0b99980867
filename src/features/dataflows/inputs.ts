import { createReadStream } from 'node:fs';
import { mkdir, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { DuckDb } from '../../adapters/duckdb/index.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { HeddleError } from '../../platform/errors.ts';
import {
  badRowsOf,
  counted,
  declaredColumn,
  fit,
  goodRows,
  parquetScan,
  readFiles,
  readRows,
  selectTyped,
  type Relation,
} from '../copy/index.ts';
import {
  driverOf,
  type FileSet,
  type LoadContext,
  type LoadOrder,
  type LocalFile,
  type Source,
  type SystemDrivers,
} from '../loads/index.ts';
import type { Rejected } from './plan.ts';

const SAMPLE_BYTES = 4 * 2 ** 20;

export interface Input {
  /** Its good rows. */
  select: string;
  /** Good and bad ones. */
  count: number;
  rejected: Rejected[];
  datasets: DatasetRef[];
  /** Whether there were more than the sample. */
  cut: boolean;
}

export interface Reader {
  drivers: SystemDrivers;
  order: LoadOrder;
  context: LoadContext;
  db: DuckDb;
  /** Reads only about so many rows. */
  sample?: number;
}

/** The first file, and of a long one with a row on each line only its start. */
async function sampleOf({ format, files }: FileSet, scratchDir: string): Promise<LocalFile[]> {
  const [first] = files;
  if (!first || !['csv', 'jsonl'].includes(format) || /\.gz$/i.test(first.name)) return files.slice(0, 1);
  if ((await stat(first.path)).size <= SAMPLE_BYTES) return [first];
  const head = await buffer(createReadStream(first.path, { end: SAMPLE_BYTES }));
  const path = join(scratchDir, 'sample');
  await writeFile(path, head.subarray(0, head.lastIndexOf('\n') + 1));
  return [{ ...first, path }];
}

/** Numbers of any size become decimals that hold them, so that SQL can compute with them. */
async function typedInput(
  read: Relation,
  end: TaskSource,
  set: FileSet | undefined,
  { db, context }: Reader,
): Promise<Relation> {
  const mold = {
    options: end,
    sparse: set?.format === 'json' || set?.format === 'jsonl',
    table: null,
    mergeKey: [],
    purpose: 'typed-file' as const,
  };
  const declared = end.columns?.map(declaredColumn) ?? set?.columns;
  const fitted = await fit(read, { ...mold, declared }, { db, context });
  if (fitted.columns.length === 0)
    throw new HeddleError('conflict', 'It has no rows, so its columns are unknown.', {
      hint: 'Declare them in source.columns.',
    });
  if (!fitted.columns.some(({ numeric }) => numeric)) return fitted;
  const columns = fitted.columns.map((column) =>
    column.numeric
      ? { name: column.name, type: 'VARCHAR', nullable: true, untyped: 'bare' as const }
      : column,
  );
  return fit(
    { ...fitted, columns },
    { ...mold, options: { decimalSeparator: '.' }, declared: undefined },
    { db, context },
  );
}

async function read(
  source: Source,
  end: TaskSource,
  reader: Reader,
): Promise<Omit<Input, 'datasets'> & Pick<FileSet, 'datasets'>> {
  const { db, context, sample } = reader;
  const limited = (select: string): string => (sample ? `${select} LIMIT ${sample}` : select);
  let relation: Relation;
  let set: FileSet | undefined;
  let cut = false;
  if (source.gives === 'rows') relation = await readRows(await source.read(), reader, sample && sample + 1);
  else {
    set = await source.read();
    const files = sample ? await sampleOf(set, context.scratchDir) : set.files;
    cut = files.length < set.files.length || files[0] !== set.files[0];
    // Parquet has its types already, and is read by the plan itself.
    if (set.format === 'parquet' && !end.columns && files.length > 0) {
      const scan = await parquetScan(files, reader);
      const count = await db.count(`SELECT count(*) FROM ${scan.from}`).catch(scan.explain);
      return {
        select: limited(`FROM ${scan.from}`),
        count,
        rejected: [],
        datasets: set.datasets,
        cut: cut || count > (sample ?? count),
      };
    }
    const expected = (end.columns ?? set.columns ?? []).map(({ name }) => name);
    relation = await readFiles(
      { format: set.format as Exclude<FileSet['format'], 'binary'>, files },
      { options: end, expected },
      reader,
    );
  }
  relation = await typedInput(relation, end, set, reader);
  const [all, bad] = [
    await db.count(`SELECT count(*) FROM ${relation.from}`),
    await db.count(`SELECT count(fault) FROM ${relation.from}`),
  ];
  return {
    select: limited(selectTyped(goodRows(relation))),
    count: all + (set?.rejected?.count ?? 0),
    rejected: [set?.rejected ?? [], bad > 0 ? { count: bad, rows: badRowsOf(relation, db) } : []].flat(),
    datasets: set?.datasets,
    cut: cut || all - bad > (sample ?? all),
  };
}

/** Reads a source as a copy would, into typed rows. */
export async function readInput(name: string, end: TaskSource, outer: Reader): Promise<Input> {
  // A source takes the scratch folder for its own.
  const scratchDir = join(outer.context.scratchDir, `input-${outer.db.table()}`);
  await mkdir(scratchDir, { recursive: true });
  const context = { ...outer.context, scratchDir };
  const system = outer.order.systems.get(end.system)!;
  const driver = driverOf(outer.drivers, system);
  const source = driver.source(end, { system, order: outer.order, context });
  try {
    const input = await read(source, end, { ...outer, context });
    context.log('info', `Read ${counted(input.count, 'row')} into "${name}".`);
    return { ...input, datasets: input.datasets ?? [driver.dataset(system, end)] };
  } finally {
    await source.close();
  }
}
