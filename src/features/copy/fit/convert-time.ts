import { firstOf, literal, matches, withValue } from '../../../adapters/duckdb/index.ts';
import type { Spelling } from './spelling.ts';

const CLOCK = '(\\d\\d?):([0-5]\\d)(?::([0-5]\\d)(?:[.,](\\d{1,9})\\d*)?)? ?([AP]M)?';
const ZONE = '(?:Z|UTC|GMT|([-+])([01]\\d)(?::?([0-5]\\d))?)';
const CLOCK_PARTS = "'hours', 'minutes', 'seconds', 'fraction', 'half'";
const ORDERS = { dmy: '%d %m %y', mdy: '%m %d %y', ymd: '%y %m %d' };

const numberOf = (part: string): string => `coalesce(TRY_CAST(p.${part} AS INTEGER), 0)`;

const HOURS = firstOf([
  ["p.half = ''", `CASE WHEN ${numberOf('hours')} < 24 THEN ${numberOf('hours')} END`],
  [
    `${numberOf('hours')} BETWEEN 1 AND 12`,
    `${numberOf('hours')} % 12 + CASE p.half WHEN 'PM' THEN 12 ELSE 0 END`,
  ],
]);
const SECONDS = `((${HOURS}) * 3600 + ${numberOf('minutes')} * 60 + ${numberOf('seconds')})`;
const OFFSET = `(CASE p.sign WHEN '-' THEN -60 ELSE 60 END * (${numberOf('zh')} * 60 + ${numberOf('zm')}))`;
const FRACTION = "rtrim('.' || p.fraction, '.')";

function dayOf(text: string, { dateOrder, shortYears }: Spelling): string {
  const formats: [pattern: string, ...formats: string[]][] = [
    ['\\d{4} \\d\\d? \\d\\d?', '%Y %m %d'],
    ['\\d{8}', '%Y%m%d'],
    ['\\d\\d? [A-Z]+ \\d{4}', '%d %b %Y', '%d %B %Y'],
    ['[A-Z]+ \\d\\d? \\d{4}', '%b %d %Y', '%B %d %Y'],
  ];
  if (dateOrder && dateOrder !== 'ymd')
    formats.push(['\\d\\d? \\d\\d? \\d{4}', ORDERS[dateOrder].replace('y', 'Y')]);
  if (dateOrder && shortYears)
    formats.push(['\\d\\d? \\w+ \\d\\d?', ORDERS[dateOrder], dateOrder === 'ymd' ? '%y %b %d' : '%d %b %y']);
  const cases = formats.map(([pattern, ...own]): [string, string] => [
    matches('d', pattern),
    `try_strptime(d, [${own.map(literal).join(', ')}])`,
  ]);
  return withValue(
    'd',
    `regexp_replace(${text}, '[-/., ]+', ' ', 'g')`,
    firstOf([["starts_with(d, '0000')", 'NULL'], ...cases]),
  );
}

/** A date or a time in any known spelling as a `RowStream` has it, or NULL. A zone moves it to UTC; a date has no time. */
export function convertDated(text: string, family: string, spelling: Spelling): string {
  const pattern = literal(`^(.+?)(?:(?:T|,? +)${CLOCK} ?${ZONE}?)?$`);
  const parts = `regexp_extract(upper(${text}), ${pattern}, ['date', ${CLOCK_PARTS}, 'sign', 'zh', 'zm'])`;
  const day = dayOf('p.date', spelling);
  const moment = `strftime(${day} + to_seconds(${SECONDS} - ${OFFSET}), '%Y-%m-%d %H:%M:%S') || ${FRACTION}`;
  const bodies: Record<string, string> = {
    date: `CASE WHEN ${SECONDS} = 0 AND ${numberOf('fraction')} = 0 THEN strftime(${day}, '%Y-%m-%d') END`,
    timestamp: moment,
    timestamptz: `${moment} || '+00'`,
  };
  return withValue('p', parts, bodies[family]!);
}

export function convertTime(text: string): string {
  const parts = `regexp_extract(upper(${text}), ${literal(`^${CLOCK}$`)}, [${CLOCK_PARTS}])`;
  return withValue(
    'p',
    parts,
    `CASE WHEN p.hours <> '' THEN (TIME '00:00:00' + to_seconds(${SECONDS}))::VARCHAR || ${FRACTION} END`,
  );
}
