import { Readable } from 'node:stream';
import { QueryError, type DuckDb } from '../../../adapters/duckdb/index.ts';
import { delimiterOf } from '../../../contract/batch/ends/formats.ts';
import type { TaskTarget } from '../../../contract/batch/ends/index.ts';
import type { DatasetRef } from '../../../contract/history.ts';
import { HeddleError } from '../../../platform/errors.ts';
import type { Column, Extent, Target } from '../../loads/index.ts';
import { cellsOf, selectTyped, type Rows } from '../relation.ts';
import { excelFile } from './excel.ts';
import { csvRows, headerLine, jsonLines, jsonList, type Written } from './text.ts';

/** Where rows go. */
export interface Outlet {
  target: Target;
  end: TaskTarget;
  extent: Extent;
}

export interface Delivered {
  /** As the target counts them, or else the writer. */
  rows: number;
  dataset?: DatasetRef;
}

export async function* csvFile(columns: Column[], rows: Written, end: TaskTarget): Written {
  if (end.header !== false && columns.length > 0) yield headerLine(columns, delimiterOf(end) ?? ',');
  return yield* rows;
}

async function* parquetFile(rows: Rows, db: DuckDb): Written {
  try {
    // Bloom filters would add a seventh to DuckDB's time.
    return yield* db.copyOut(selectTyped(rows), 'FORMAT parquet, WRITE_BLOOM_FILTER false');
  } catch (error) {
    if (!(error instanceof QueryError && error.message.startsWith('Conversion Error'))) throw error;
    const cause = error.message
      .split('\n')
      .at(-1)!
      .replace(/column "?c(\d+)"?/, (_, place: string) => `column "${rows.columns[Number(place)]?.name}"`);
    throw new HeddleError('invalid', `A value has no place in Parquet. ${cause}`, {
      hint: 'Read from a query that leaves it out, or casts its column to text.',
    });
  }
}

function contentOf(rows: Rows, { target, end }: Outlet, db: DuckDb): Written {
  if (target.takes === 'rows') return csvRows(rows, db);
  switch (target.format) {
    case 'json':
      return jsonList(rows, db);
    case 'jsonl':
      return jsonLines(rows, db);
    case 'parquet':
      return parquetFile(rows, db);
    case 'excel':
      return excelFile(rows, db, end.sheet);
    default:
      return csvFile(rows.columns, csvRows(rows, db, delimiterOf(end)), end);
  }
}

/** Stages bytes that are in the target's format. */
export async function stageBytes(
  columns: Column[],
  content: Written,
  { target, extent }: Outlet,
): Promise<Delivered> {
  let count = 0;
  async function* counting(): AsyncGenerator<Buffer> {
    count = yield* content;
  }
  const open = (): Readable => Readable.from(counting(), { objectMode: false });
  if (target.takes === 'rows') return target.stage({ columns, parts: [open], count: () => count }, extent);
  const { dataset, rows } = await target.stage(open(), { columns });
  return { dataset, rows: rows ?? count };
}

/** Stages rows in any target. */
export function stageRows(rows: Rows, outlet: Outlet, db: DuckDb): Promise<Delivered> {
  return stageBytes(rows.columns, contentOf(rows, outlet, db), outlet);
}

/**
 * Stages a run without rows, whose columns may be unknown. A table is still emptied or created, and its SQL runs. A file is
 * written only by a full load.
 */
export async function stageNothing(known: Column[], outlet: Outlet, db: DuckDb): Promise<Delivered> {
  const { target, extent } = outlet;
  if (target.takes === 'files' && extent.by !== 'all') return { rows: 0 };
  const own = target.takes === 'rows' && known.length === 0 ? await target.describe() : known;
  if (!own) return { rows: 0 };
  if (target.takes === 'rows') return target.stage({ columns: own, parts: [], count: () => 0 }, extent);
  if (own.length > 0) {
    const cells = cellsOf({ columns: own }).map((name) => `NULL::VARCHAR AS ${name}`);
    return stageRows({ from: `(SELECT ${cells.join(', ')} LIMIT 0)`, columns: own }, outlet, db);
  }
  const content = { csv: '', jsonl: '', json: '[]\n' }[target.format as string];
  return content === undefined
    ? { rows: 0 }
    : { ...(await target.stage(Readable.from([Buffer.from(content)]), {})), rows: 0 };
}
