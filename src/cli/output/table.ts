import stringWidth from 'string-width';
import { harmless, textOf, toned, type Line, type Span } from './text.ts';
import { NOTHING } from './values.ts';

export type Cell = Span | number | null | undefined;
/** Each heading, with how to get its cell from an item. */
export type Columns<T> = Record<string, (item: T) => Cell>;

/** One very long cell does not push every other row aside. */
const MAX_COLUMN_WIDTH = 80;
const GAP = 2;

/** No items give no lines, not even the headings. */
export function table<T>(items: readonly T[], columns: Columns<T>): Line[] {
  if (items.length === 0) return [];
  const headings = Object.keys(columns).map((heading) => toned('bold', heading));
  return aligned([headings, ...items.map((item) => Object.values(columns).map((cell) => cell(item)))]);
}

export function aligned(cells: Cell[][]): Line[] {
  const rows = cells.map((row) => row.map(toSpan).map((span) => ({ span, width: widthOf(span) })));
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, { width }] of row.entries()) {
      if (width <= MAX_COLUMN_WIDTH) widths[column] = Math.max(widths[column] ?? 0, width);
    }
  }
  return rows.map((row) =>
    row.flatMap(({ span, width }, column) =>
      column === row.length - 1
        ? [span]
        : [span, ' '.repeat(Math.max(0, (widths[column] ?? 0) - width) + GAP)],
    ),
  );
}

function toSpan(cell: Cell): Span {
  return typeof cell === 'number' ? String(cell) : (cell ?? NOTHING);
}

function widthOf(span: Span): number {
  const text = harmless(textOf(span));
  // Measuring is slow, and needless for ASCII or for text that overflows anyway.
  return /^[ -~]*$/.test(text) || text.length > 4 * MAX_COLUMN_WIDTH ? text.length : stringWidth(text);
}
