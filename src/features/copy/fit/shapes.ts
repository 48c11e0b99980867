import { firstOf, literal, matches, type DuckDb } from '../../../adapters/duckdb/index.ts';
import { cell, type Relation } from '../relation.ts';

const SIGN = '[-+\u2212]?';
const LEAD = `${SIGN}[1-9]\\d{0,2}`;
export const SPACES = " '\u2019\u00a0\u202f";
const SMALL = '(?:0?[1-9]|1[0-2])';
const LARGE = '(?:1[3-9]|2\\d|3[01])';
const GAP = '[-/.] ?';
const MONTH = '(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}\\.?';
const CLOCK = '(?:T|,? +)\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?: ?[aApP][mM])?';
const ZONE = ' ?(?:Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?)';
const REST = `(?:${CLOCK}(?:${ZONE})?)?`;
const SAME = Array.from({ length: 12 }, (_, index) => `0?${index + 1}${GAP}0?${index + 1}`).join('|');

/** How a value may be spelled. The first that matches counts. */
const SHAPES = {
  integer: '-?(?:0|[1-9]\\d*)',
  /** With a decimal point, or with one between thousands. */
  pointOrGroup: `${LEAD}\\.\\d{3}`,
  point: `${SIGN}(?:0|[1-9]\\d*)?\\.\\d+`,
  iso: `\\d{4}-\\d\\d-\\d\\d${REST}`,
  boolean: '(?i:true|false)',
  blank: '',
  other: '[^-+\u2212\\d.,JFMASONDjfmasond](?s:.*)',
  exponent: '-?\\d(?:\\.\\d+)?[eE][-+]\\d{1,3}|-?\\d\\.\\d+[eE]\\d{1,3}',
  commaOrGroup: `${LEAD},\\d{3}`,
  comma: `${SIGN}(?:0|[1-9]\\d*)?,\\d+|${LEAD}(?:[.${SPACES}]\\d{3})+,\\d+`,
  pointGrouped: `${LEAD}(?:[,${SPACES}]\\d{3})+\\.\\d+`,
  groupedByCommas: `${LEAD}(?:,\\d{3})+`,
  groupedByPoints: `${LEAD}(?:\\.\\d{3})+`,
  groupedBySpaces: `${LEAD}(?:[${SPACES}]\\d{3})+`,
  /** A date whose parts cannot be mistaken for each other. */
  clearDate: `(?:\\d{4}${GAP}\\d\\d?${GAP}\\d\\d?|(?:\\d\\d?[-. ]+${MONTH}|${MONTH} \\d\\d?)[-, ]+\\d{4}|(?:${SAME})${GAP}\\d{4})${REST}`,
  dayFirst: `${LARGE}${GAP}${SMALL}${GAP}\\d{4}${REST}`,
  monthFirst: `${SMALL}${GAP}${LARGE}${GAP}\\d{4}${REST}`,
  eitherFirst: `${SMALL}${GAP}${SMALL}${GAP}\\d{4}${REST}`,
  shortYear: `\\d\\d?(?:${GAP}\\d\\d?${GAP}|[-. ]+${MONTH}[- ])\\d\\d${REST}`,
};

export type Shape = keyof typeof SHAPES;

/** What a column's good rows hold. */
export interface Profile {
  has(...shapes: Shape[]): boolean;
  /** Whether it has a value, and none of another shape but blank ones. */
  only(...shapes: Shape[]): boolean;
  /** The first value of one of these shapes, and where it is, in words. */
  example(...shapes: Shape[]): Promise<string>;
}

const NAMES = Object.keys(SHAPES) as Shape[];
const maskOf = (shapes: Shape[]): number =>
  shapes.reduce((mask, shape) => mask | (1 << NAMES.indexOf(shape)), 0);

export const trimmed = (text: string): string => `trim(${text}, ${literal(' \t\u00a0')})`;

function shapeOf(text: string): string {
  const isPadded = `${text} LIKE ' %' OR ${text} LIKE '% '`;
  const bare = `CASE WHEN ${isPadded} THEN ${trimmed(text)} ELSE ${text} END`;
  const cases = NAMES.map((shape): [string, string] => [
    matches(bare, SHAPES[shape]),
    String(maskOf([shape])),
  ]);
  return firstOf([[`${text} IS NULL`, '0'], ...cases], String(maskOf(['other'])));
}

/** Looks at every value of the columns at these places, in one pass. */
export async function profile(
  relation: Relation,
  places: number[],
  db: DuckDb,
): Promise<Map<number, Profile>> {
  if (places.length === 0) return new Map();
  const good = `FROM ${relation.from} WHERE fault IS NULL`;
  const masks = places.map((place) => `bit_or(${shapeOf(cell(place))}) AS ${cell(place)}`);
  const [found = {}] = await db.query<Record<string, number | null>>(`SELECT ${masks.join(', ')} ${good}`);
  return new Map(
    places.map((place) => {
      const mask = (found[cell(place)] ?? 0) & ~maskOf(['blank']);
      const example = async (...shapes: Shape[]): Promise<string> => {
        const [row] = await db.query<{ file: number | null; line: string; value: string }>(
          `SELECT file, line, ${cell(place)} AS value ${good} AND (${shapeOf(cell(place))}) & ${maskOf(shapes)} > 0 LIMIT 1`,
        );
        const where =
          row!.file === null ? `row ${row!.line}` : `${relation.files[row!.file]}, line ${row!.line}`;
        return `"${row!.value}" in the column "${relation.columns[place]!.name}" (${where})`;
      };
      const has = (...shapes: Shape[]): boolean => (mask & maskOf(shapes)) !== 0;
      const only = (...shapes: Shape[]): boolean => mask !== 0 && (mask & ~maskOf(shapes)) === 0;
      return [place, { has, only, example }];
    }),
  );
}

export const hasClock = (text: string): string => `contains(${text}, ':')`;
export const hasZone = (text: string): string => `regexp_matches(${text}, ${literal(`${CLOCK}${ZONE} *$`)})`;
