import { HeddleError } from '../../../platform/errors.ts';
import type { ReadOptions } from '../options.ts';
import type { Profile, Shape } from './shapes.ts';

/** How a column spells its numbers and dates. */
export interface Spelling {
  decimalSeparator: '.' | ',';
  /** Left out, a date such as 01/02/2024 is not read. */
  dateOrder?: 'dmy' | 'mdy' | 'ymd';
  /** Years of two digits are read only in an order that the user has declared. */
  shortYears?: boolean;
}

export const PLAIN_SPELLING: Spelling = { decimalSeparator: '.' };

const WITH_POINT: Shape[] = ['point', 'pointGrouped', 'groupedByCommas', 'exponent'];
const WITH_COMMA: Shape[] = ['comma', 'groupedByPoints'];

/** Whether anything in these columns shows that the file has decimal points, or commas. */
export interface Evidence {
  points: boolean;
  commas: boolean;
  /** Files with semicolons mostly come from places with decimal commas. */
  semicolons: boolean;
}

export function evidenceOf(numbers: Profile[], delimiter: string): Evidence {
  return {
    points: numbers.some((column) => column.has(...WITH_POINT)),
    commas: numbers.some((column) => column.has(...WITH_COMMA)),
    semicolons: delimiter === ';',
  };
}

/**
 * Throws where a number could mean two things. Without the option, a value that is a plain number is never taken for another:
 * 1.234 is 1.234 or an error.
 */
export async function numberSpelling(
  column: Profile,
  file: Evidence,
  options: ReadOptions,
): Promise<Spelling> {
  if (options.decimalSeparator) return { decimalSeparator: options.decimalSeparator };
  const commas = file.commas && !column.has(...WITH_POINT);
  const doubtful: Shape[] = [];
  if (commas || column.has(...WITH_COMMA) || (file.semicolons && !file.points)) doubtful.push('pointOrGroup');
  if (file.points === file.commas && column.has(...WITH_POINT) === column.has(...WITH_COMMA))
    doubtful.push('commaOrGroup');
  if (!column.has(...doubtful)) {
    const own = column.has(...WITH_COMMA) || !file.points;
    return { decimalSeparator: commas && own ? ',' : '.' };
  }
  throw new HeddleError(
    'invalid',
    `${await column.example(...doubtful)} may have a decimal mark or one between thousands.`,
    {
      hint: 'Set the source\'s decimalSeparator to "." or ",".',
    },
  );
}

/** Throws unless the column's own dates, such as 31/12/2024, show which part is the day. */
export async function dateSpelling(column: Profile, { dateOrder }: ReadOptions): Promise<Spelling> {
  if (dateOrder) return { ...PLAIN_SPELLING, dateOrder, shortYears: true };
  const [dayFirst, monthFirst] = [column.has('dayFirst'), column.has('monthFirst')];
  const refuse = (message: string): never => {
    throw new HeddleError('invalid', message, { hint: "Set the source's dateOrder to dmy, mdy or ymd." });
  };
  if (dayFirst && monthFirst)
    refuse(
      `${await column.example('dayFirst')} has the day first, but ${await column.example('monthFirst')} the month.`,
    );
  if (column.has('shortYear'))
    refuse(`${await column.example('shortYear')} does not show which part is the year.`);
  if (column.has('eitherFirst') && !dayFirst && !monthFirst)
    refuse(`${await column.example('eitherFirst')} does not show which part is the day.`);
  // With neither, only dates such as 01/01/2024 are left, which read the same both ways.
  return { ...PLAIN_SPELLING, dateOrder: monthFirst ? 'mdy' : 'dmy' };
}
