import type { BadRow } from '../../contract/batch/execution.ts';

const COLUMNS = ['file', 'line', 'column', 'reason', 'text'] as const;

/** A leading apostrophe keeps a spreadsheet from taking the text for a formula. */
function cell(value: string | number | null): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${value.replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;
}

export async function* badRowsFile(
  chunks: AsyncIterable<BadRow[]>,
  format: 'csv' | 'jsonl',
): AsyncGenerator<string> {
  const line = (row: BadRow): string =>
    format === 'csv' ? COLUMNS.map((column) => cell(row[column])).join() : JSON.stringify(row);
  if (format === 'csv') yield `${COLUMNS.join()}\n`;
  for await (const rows of chunks) yield rows.map((row) => `${line(row)}\n`).join('');
}
