import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DuckDb } from '../../adapters/duckdb/index.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import {
  badRowsOf,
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
  type Source,
  type SystemDrivers,
} from '../loads/index.ts';
import { startOf } from './file-start.ts';
import { plainSelect } from './plain-csv.ts';
import type { Rejected } from './plan.ts';

const SAMPLE_BYTES = 4 * 2 ** 20;

export interface Input {
  /** Its good rows. */
  select: string;
  /** Good and bad ones. Null if only the plan reads them. */
  count: number | null;
  rejected: Rejected[];
  /** Whether there were more than the sample. */
  cut: boolean;
  /** Set if `select` may fail on a line that this would read or set aside. */
  careful?: () => Promise<Input>;
}

export interface Reader {
  drivers: SystemDrivers;
  order: LoadOrder;
  context: LoadContext;
  db: DuckDb;
  /** Reads only about so many rows. */
  sample?: number;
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

const limited = (select: string, { sample }: Reader): string =>
  sample ? `${select} LIMIT ${sample}` : select;

async function inputOf(relation: Relation, reader: Reader, rejected?: Rejected): Promise<Input> {
  const { db, sample } = reader;
  const all = await db.count(`SELECT count(*) FROM ${relation.from}`);
  const bad = await db.count(`SELECT count(fault) FROM ${relation.from}`);
  return {
    select: limited(selectTyped(goodRows(relation)), reader),
    count: all + (rejected?.count ?? 0),
    rejected: [rejected ?? [], bad > 0 ? { count: bad, rows: badRowsOf(relation, db) } : []].flat(),
    cut: all - bad > (sample ?? all),
  };
}

async function relationIn(set: FileSet, end: TaskSource, reader: Reader): Promise<Relation> {
  const expected = (end.columns ?? set.columns ?? []).map(({ name }) => name);
  const format = set.format as Exclude<FileSet['format'], 'binary'>;
  return typedInput(
    await readFiles({ format, files: set.files }, { options: end, expected }, reader),
    end,
    set,
    reader,
  );
}

/** Undefined unless the CSV is long, needs no option, and its start gives the careful reader no doubt. */
async function plainCsv(set: FileSet, end: TaskSource, reader: Reader): Promise<string | undefined> {
  const { columns, encoding, nullText, decimalSeparator, dateOrder, skipLines, header } = end;
  const options = [columns, encoding, nullText, decimalSeparator, dateOrder, skipLines, header];
  if (options.some((option) => option !== undefined)) return undefined;
  const [file] = await startOf(set, reader.context.scratchDir);
  if (!file || file === set.files[0]) return undefined;
  let doubted = false;
  const context: LoadContext = { ...reader.context, log: (level) => void (doubted ||= level === 'warn') };
  try {
    const relation = await relationIn({ ...set, files: [file] }, end, { ...reader, context });
    return doubted ? undefined : await plainSelect(set.files, { file, relation }, reader.db);
  } catch (error) {
    if (hasCode(error, 'invalid') || hasCode(error, 'conflict')) return undefined;
    throw error;
  }
}

async function fromFiles(set: FileSet, end: TaskSource, reader: Reader): Promise<Input> {
  const { db, sample } = reader;
  // Parquet has its types already, and is read by the plan itself.
  if (set.format === 'parquet' && !end.columns && set.files.length > 0) {
    const scan = await parquetScan(set.files, reader);
    const count = await db.count(`SELECT count(*) FROM ${scan.from}`).catch(scan.explain);
    return {
      select: limited(`FROM ${scan.from}`, reader),
      count,
      rejected: [],
      cut: count > (sample ?? count),
    };
  }
  const careful = async (): Promise<Input> =>
    inputOf(await relationIn(set, end, reader), reader, set.rejected);
  const select = set.format === 'csv' && !sample ? await plainCsv(set, end, reader) : undefined;
  return select ? { select, count: null, rejected: [], cut: false, careful } : careful();
}

async function read(
  source: Source,
  end: TaskSource,
  reader: Reader,
): Promise<Input & Pick<FileSet, 'datasets'>> {
  const { sample, context } = reader;
  if (source.gives === 'rows') {
    const relation = await readRows(await source.read(), reader, sample && sample + 1);
    return inputOf(await typedInput(relation, end, undefined, reader), reader);
  }
  const set = await source.read();
  const files = sample ? await startOf(set, context.scratchDir, SAMPLE_BYTES, end.encoding) : set.files;
  const input = await fromFiles({ ...set, files }, end, reader);
  const isCut = files.length < set.files.length || files[0] !== set.files[0];
  return { ...input, datasets: set.datasets, cut: input.cut || isCut };
}

/** Reads a source into the typed rows that a copy would get. */
export async function readInput(end: TaskSource, outer: Reader): Promise<Input & { datasets: DatasetRef[] }> {
  // A source takes the scratch folder for its own.
  const scratchDir = join(outer.context.scratchDir, `input-${outer.db.table()}`);
  await mkdir(scratchDir, { recursive: true });
  const context = { ...outer.context, scratchDir };
  const system = outer.order.systems.get(end.system)!;
  const driver = driverOf(outer.drivers, system);
  const source = driver.source(end, { system, order: outer.order, context });
  try {
    const input = await read(source, end, { ...outer, context });
    return { ...input, datasets: input.datasets ?? [driver.dataset(system, end)] };
  } finally {
    await source.close();
  }
}
