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
  other: '[^ \t\u00a0+\u2212\\d.,JFMASONDjfmasond-](?s:.*)',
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
  mostly(...shapes: Shape[]): boolean;
  /** The first value of one of these shapes, and where it is, in words. */
  example(...shapes: Shape[]): Promise<string>;
}

export const trimmed = (text: string): string => `trim(${text}, ${literal(' \t\u00a0')})`;

const NAMES = Object.keys(SHAPES) as Shape[];

/** SQL for the place of a text's shape in `NAMES`. */
function shapeOf(text: string): string {
  const cases = NAMES.map((shape, at): [string, string] => [
    matches(text, `[ \t\u00a0]*(?:${SHAPES[shape]})[ \t\u00a0]*`),
    String(at),
  ]);
  return firstOf([[`${text} IS NULL`, 'NULL'], ...cases], String(NAMES.indexOf('other')));
}

/** Looks at every value of the columns at these places, in one pass. */
export async function profile(
  relation: Relation,
  places: number[],
  db: DuckDb,
): Promise<Map<number, Profile>> {
  if (places.length === 0) return new Map();
  const good = `FROM ${relation.from} WHERE fault IS NULL`;
  const counts = places.map((place) => `histogram(${shapeOf(cell(place))}) AS ${cell(place)}`);
  const [found = {}] = await db.query<Record<string, { key: number; value: string }[] | null>>(
    `SELECT ${counts.join(', ')} ${good}`,
  );

  function profileOf(place: number): Profile {
    const seen = (found[cell(place)] ?? []).filter(({ key }) => NAMES[key] !== 'blank');
    const count = (shapes: Shape[]): number =>
      seen.reduce((sum, { key, value }) => sum + (shapes.includes(NAMES[key]!) ? Number(value) : 0), 0);
    return {
      has: (...shapes) => count(shapes) > 0,
      only: (...shapes) => seen.length > 0 && count(shapes) === count(NAMES),
      mostly: (...shapes) => 2 * count(shapes) > count(NAMES),
      async example(...shapes) {
        const wanted = `${shapeOf(cell(place))} IN (${shapes.map((shape) => NAMES.indexOf(shape)).join(', ')})`;
        const [{ file, line, value }] = (await db.query(
          `SELECT file, line, left(${cell(place)}, 100) AS value ${good} AND ${wanted} LIMIT 1`,
        )) as [{ file: number | null; line: string; value: string }];
        const where = file === null ? `row ${line}` : `${relation.files[file]}, line ${line}`;
        return `"${value}" in the column "${relation.columns[place]!.name}" (${where})`;
      },
    };
  }
  return new Map(places.map((place) => [place, profileOf(place)]));
}

export const hasClock = (text: string): string => `contains(${text}, ':')`;
export const hasZone = (text: string): string => `regexp_matches(${text}, ${literal(`${CLOCK}${ZONE} *$`)})`;
