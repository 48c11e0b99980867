import type { BadRow } from '../../contract/batch/execution.ts';
import { csvLine } from '../../platform/csv.ts';

const COLUMNS = ['file', 'line', 'column', 'reason', 'text'] as const;

export async function* badRowsFile(
  chunks: AsyncIterable<BadRow[]>,
  format: 'csv' | 'jsonl',
): AsyncGenerator<string> {
  const line = (row: BadRow): string =>
    format === 'csv' ? csvLine(COLUMNS.map((column) => row[column])) : `${JSON.stringify(row)}\n`;
  if (format === 'csv') yield `${COLUMNS.join()}\n`;
  for await (const rows of chunks) yield rows.map(line).join('');
}
