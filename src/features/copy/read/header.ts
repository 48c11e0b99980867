import { HeddleError } from '../../../platform/errors.ts';
import { finderOf } from '../names.ts';
import type { Field } from '../relation.ts';
import { listed } from '../words.ts';
import type { Reading } from './reading.ts';

/** How many rows are looked at to find the header. */
export const SAMPLE_ROWS = 60;

/** One of the first rows of a CSV file or a sheet that are not empty. */
export interface SampleRow {
  line: number;
  cells: string[];
}

export interface Header {
  /** Empty for a column that has none. */
  names: string[];
  /** The header's line, or 0. The rows come after it. */
  line: number;
}

const isFilled = (text: string): boolean => text.trim() !== '';
const reach = ({ cells }: SampleRow): number => cells.findLastIndex(isFilled) + 1;
const isFigure = (text: string): boolean => /^[-+\s]*\d[\d\s.,:/-]*$/.test(text);
const looksLikeNames = ({ cells }: SampleRow): boolean => !cells.some(isFigure);
/** Years and months often name columns. */
const isPeriod = (text: string): boolean => /^(19|20)\d\d([-/]\d\d)?$/.test(text);

/** The most frequent number, and of several the greatest. */
export function usual(numbers: number[]): number {
  const times = (value: number): number => numbers.filter((other) => other === value).length;
  return numbers.toSorted((a, b) => times(b) - times(a) || b - a)[0] ?? 0;
}

/** The first row, unless it is a title: the expected names are further down, or it is much shorter than a row of names. */
function headerRow(rows: SampleRow[], expected: string[]): SampleRow | undefined {
  const find = finderOf(expected);
  const known = rows.map(({ cells }) => cells.filter((text) => find(text) >= 0).length);
  const most = Math.max(0, ...known);
  if (most >= Math.min(2, expected.length || 2)) return rows[known.indexOf(most)];

  const wide = rows.map(reach).filter((cells) => cells > 1);
  const full = rows.findIndex((row) => reach(row) >= usual(wide) && row.cells.filter(isFilled).length > 1);
  const candidate = rows[full];
  if (!candidate || !looksLikeNames(candidate) || 2 * wide.length < rows.length - full) return rows[0];
  const couldBeHeader = (row: SampleRow): boolean =>
    looksLikeNames(row) && 2 * row.cells.filter(isFilled).length > reach(candidate);
  return rows.slice(0, full).find(couldBeHeader) ?? candidate;
}

/** Null if there are no rows at all. */
export function findHeader(
  sample: SampleRow[],
  { options, expected }: Pick<Reading, 'options' | 'expected'>,
): Header | null {
  const [first] = sample;
  if (!first) return null;
  if (options.header === false) {
    const length = usual(sample.map(({ cells }) => cells.length));
    const names = Array.from({ length }, (_, index) => expected[index] ?? `column${index + 1}`);
    return { names, line: options.skipLines ?? 0 };
  }
  const row = options.skipLines === undefined ? (headerRow(sample, expected) ?? first) : first;
  return { names: row.cells.map((name) => name.trim()), line: row.line };
}

/** Gives the columns of several files with a header their places. All must have the same ones, in any order. */
export class Grid {
  readonly #reading: Reading;
  #first: string | undefined;

  constructor(reading: Reading) {
    this.#reading = reading;
  }

  /** The place of each of a file's columns. Those at the end that have no name get none. */
  place(file: string, header: Header, sample: SampleRow[]): number[] {
    const { writer, log, options, expected } = this.#reading;
    const used = Math.max(
      usual(sample.filter(({ line }) => line > header.line).map(reach)),
      reach({ line: 0, cells: header.names }),
    );
    const names = header.names.slice(0, used).map((name, index) => name || `column${index + 1}`);
    const refuse = (message: string, hint: string): never => {
      throw new HeddleError('invalid', `${file}, line ${header.line}: ${message}`, { hint });
    };
    const twice = names.find((name, index) => names.indexOf(name) < index);
    if (twice)
      refuse(`two columns are named "${twice}".`, 'If this is not the header, set skipLines or header.');
    if (names.some((name) => name.includes('\0')))
      refuse('the header holds NUL characters.', "Set the source's encoding, such as utf-16le.");
    if (this.#first === undefined) {
      this.#first = file;
      if (sample.some(({ line }) => line < header.line))
        log('info', `${file}: took line ${header.line} for the header, and what is above it for a title.`);
      const figure = names.find((name) => isFigure(name) && !isPeriod(name) && !expected.includes(name));
      if (figure && options.header === undefined)
        log(
          'warn',
          `${file}: took line ${header.line} for the header, though it holds "${figure}". If it is a row, set header to false.`,
        );
      return names.map((name) => writer.addColumn(name));
    }
    const places = names.map(finderOf(writer.names));
    if (
      places.includes(-1) ||
      new Set(places).size !== writer.names.length ||
      places.length !== writer.names.length
    )
      refuse(
        `the columns are ${listed(names)}, but those of ${this.#first} are ${listed(writer.names)}.`,
        'Files that are read together need the same columns, in any order.',
      );
    return places;
  }

  columns(): Field[] {
    return this.#reading.writer.names.map((name) => ({
      name,
      type: 'VARCHAR',
      nullable: true,
      untyped: 'bare',
    }));
  }
}
