import type { Column, LocalFile } from '../loads/index.ts';
import { checksRows, type Copying } from './copying.ts';
import { pairingsFor } from './fit/index.ts';
import { layoutOf } from './read/csv-layout.ts';
import { progressOf } from './read/files.ts';
import { plainRowPattern, plainRows } from './read/plain-csv.ts';
import type { Rows } from './relation.ts';
import { csvRows, type Written } from './write/text.ts';

/** What of CSV files can go to a table without DuckDB. */
export interface Shortcut {
  columns: Column[];
  /** The rows for the table. From the first that is not plain, they are those of `careful`, which has every good row. */
  rows(careful: () => Promise<Rows>): Written;
}

function mayPass({ task, extent, mold }: Copying): boolean {
  const { encoding = 'utf-8', nullText, decimalSeparator } = task.source;
  const asWritten = /^utf-?8$/i.test(encoding) && nullText === undefined && decimalSeparator !== ',';
  return asWritten && extent.by === 'all' && !mold.declared && !checksRows(task);
}

/** Most CSV that is bound for a table is the table's own CSV already, and only needs to be seen to be. */
export async function shortcutFor(files: LocalFile[], copying: Copying): Promise<Shortcut | undefined> {
  const { mold, task, context, db, ledger } = copying;
  if (!mold.table || !files[0] || !mayPass(copying)) return undefined;
  const reading = {
    options: task.source,
    expected: mold.table.map(({ name }) => name),
    signal: context.signal,
  };
  const first = await layoutOf(files[0], reading);
  const names = first?.header.names ?? [];
  if (first?.delimiter !== ',' || names.includes('') || first.header.line > 1 || first.spaced)
    return undefined;
  const fields = names.map((name) => ({ name, type: 'VARCHAR', nullable: true }));
  const columns = pairingsFor(fields, mold).map(({ column }) => column);
  const pattern = plainRowPattern(columns);
  if (!pattern) return undefined;

  async function* rows(careful: () => Promise<Rows>): Written {
    const tally = { rows: 0 };
    const watch = {
      signal: context.signal,
      onRead: await progressOf(files, 'copying', () => tally.rows, context),
    };
    for (const file of files) {
      const layout = file === files[0] ? first : await layoutOf(file, reading);
      const alike =
        layout?.delimiter === ',' &&
        !layout.spaced &&
        JSON.stringify(layout.header) === JSON.stringify(first!.header);
      if (
        alike &&
        (yield* plainRows(file, { pattern: pattern!, headerLine: layout.header.line }, tally, watch))
      )
        continue;
      const good = await careful();
      return tally.rows + (yield* csvRows({ ...good, from: `(FROM ${good.from} OFFSET ${tally.rows})` }, db));
    }
    ledger.count({ read: tally.rows, bad: 0, leftOut: 0 });
    return tally.rows;
  }
  return { columns, rows };
}
