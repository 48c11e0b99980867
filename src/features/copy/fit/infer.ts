import { literal, type DuckDb } from '../../../adapters/duckdb/index.ts';
import type { Column } from '../../loads/index.ts';
import { cell, type Field, type Relation } from '../relation.ts';
import { convert } from './convert.ts';
import { hasClock, hasZone, trimmed, type Profile, type Shape } from './shapes.ts';
import type { Spelling } from './spelling.ts';

const FRACTIONS: Shape[] = ['point', 'pointOrGroup', 'exponent', 'comma', 'commaOrGroup', 'pointGrouped'];
const GROUPED: Shape[] = ['groupedByCommas', 'groupedByPoints', 'groupedBySpaces'];
const DATES: Shape[] = ['iso', 'clearDate', 'dayFirst', 'monthFirst', 'eitherFirst'];

const DOUBLE_DIGITS = 17;
const MICROSECOND_TIME = '0000-00-00 00:00:00.000000+00';

const ANY_NUMBER = { type: 'VARCHAR', numeric: true };
const ANY_TIME = { type: 'TIMESTAMPTZ' };

export const asText = ({ name, nullable }: Column): Column => ({ name, nullable, type: 'VARCHAR' });

/** The widest type that all of a column's values look like. `narrow` has the last word. */
export function guessType(field: Field, values: Profile | undefined, shortYears: boolean): Column {
  const text = asText(field);
  if (!values) return { ...text, ...ANY_NUMBER };
  if (field.untyped === 'quoted') return values.only('iso') ? { ...text, ...ANY_TIME } : text;
  if (values.only('boolean')) return { ...text, type: 'BOOLEAN' };
  if (values.only(...DATES, ...(shortYears ? (['shortYear'] as const) : []))) return { ...text, ...ANY_TIME };
  // Groups alone may as well be addresses or telephone numbers.
  const numbers = values.only('integer', ...FRACTIONS, ...(values.has(...FRACTIONS) ? GROUPED : []));
  return numbers ? { ...text, ...ANY_NUMBER } : text;
}

/** Whether a few odd values are all that keeps a column from having a type. */
export function isSpoiled(values: Profile): boolean {
  return values.has('other') && (values.mostly('integer', ...FRACTIONS) || values.mostly(...DATES));
}

/** SQL for the narrowest type that loses nothing of the values `v`, whose text in the source was `t`. */
function narrowest({ numeric }: Column, v: string, t: string): string {
  // The costly tests stand behind cheap ones, which few values pass.
  const any = (cheap: string, costly: string): string => `bool_or(CASE WHEN ${cheap} THEN ${costly} END)`;
  const lost = any(`${v} IS NULL`, `${trimmed(t)} <> ''`);
  if (!numeric)
    return `CASE WHEN ${lost} OR ${any(`strlen(${v}) > ${MICROSECOND_TIME.length}`, `regexp_matches(${v}, '[.]\\d{6}0*[1-9]')`)} THEN 'VARCHAR'
      WHEN ${any(hasClock(t), `CASE WHEN ends_with(${t}, '+00') THEN true ELSE ${hasZone(t)} END`)} THEN 'TIMESTAMPTZ'
      WHEN bool_or(${hasClock(t)}) THEN 'TIMESTAMP' ELSE 'DATE' END`;
  const point = `coalesce(nullif(instr(${v}, '.'), 0), strlen(${v}) + 1)`;
  const scale = `greatest(max(strlen(${v}) - ${point}), 0)`;
  const whole = `max(${point} - 1 - starts_with(${v}, '-')::INTEGER)`;
  const digits = `strlen(trim(regexp_replace(${v}, ${literal('[eE].*|[-.]')}, '', 'g'), '0'))`;
  const hasExponent = `contains(${v}, 'e') OR contains(${v}, 'E')`;
  const isNoDouble = `${digits} > ${DOUBLE_DIGITS} OR NOT isfinite(TRY_CAST(${v} AS DOUBLE))`;
  return `CASE WHEN ${lost} THEN 'VARCHAR'
    WHEN bool_or(${hasExponent})
      THEN CASE WHEN ${any(`strlen(${v}) > ${DOUBLE_DIGITS} OR ${hasExponent}`, isNoDouble)} THEN 'NUMERIC' ELSE 'DOUBLE' END
    WHEN ${scale} = 0 AND count(TRY_CAST(${v} AS BIGINT)) = count(${v}) THEN 'BIGINT'
    WHEN ${whole} + ${scale} <= 38 THEN 'DECIMAL(38,' || ${scale} || ')' ELSE 'NUMERIC' END`;
}

export interface Guess {
  place: number;
  column: Column;
  spelling: Spelling;
}

/** Gives each guess the narrowest type that holds all of its values. `forTable` leaves room for the decimals of later loads. */
export async function narrow(
  relation: Relation,
  guesses: Guess[],
  forTable: boolean,
  db: DuckDb,
): Promise<Column[]> {
  if (guesses.length === 0) return [];
  const values = guesses.map(
    ({ place, column, spelling }, at) =>
      `${convert(cell(place), relation.columns[place]!, column, spelling)} AS v${at}, ${cell(place)} AS t${at}`,
  );
  const types = guesses.map(({ column }, at) => narrowest(column, `v${at}`, `t${at}`));
  const [found] = await db.query<{ types: string[] }>(
    `SELECT [${types.join(', ')}] AS types FROM (SELECT ${values.join(', ')} FROM ${relation.from} WHERE fault IS NULL)`,
  );
  return guesses.map(({ column }, at) => {
    const type = found!.types[at]!;
    return type === 'NUMERIC' || (forTable && type.startsWith('DECIMAL'))
      ? column
      : { ...asText(column), type };
  });
}
