import type { CatalogColumn, DatabaseType } from '../databases/index.ts';

type Typed = Omit<CatalogColumn, 'name' | 'nullable'>;

const AS_NULL = 'the source connector does not know the type, and it arrives as NULL';
const FAILS = 'the sink cannot write it, so any value but NULL stops the table';

/** What the connectors do to a type, by its declaration. The first that matches counts. */
const LOSSES: { from: DatabaseType; to?: DatabaseType; type: RegExp; detail: string }[] = [
  { from: 'postgres', type: /^(name|pg_lsn|tsquery|\w+multirange)$/, detail: AS_NULL },
  { from: 'postgres', type: /^(circle|date\[\])$/, detail: FAILS },
  {
    from: 'postgres',
    type: /^(box|line|lseg|path|polygon|point|tsvector|jsonpath|reg[a-z]+|geo(metry|graphy).*)$|^time.*\[\]$/,
    detail: 'the type has not been tried, so verify the table after its copy',
  },
  {
    from: 'postgres',
    type: /^time(\(\d\))? with time zone/,
    detail: 'it arrives in UTC, without its own offset',
  },
  {
    from: 'postgres',
    to: 'mysql',
    type: /^jsonb?$/,
    detail: 'MySQL prints the document anew, and rounds a fraction of over 17 digits',
  },
  { from: 'mysql', type: /^time\b/, detail: 'a value below 00:00 or from 24:00 on stops the table' },
  {
    from: 'mysql',
    to: 'postgres',
    type: /^(geom|\w*(point|linestring|polygon))/,
    detail: `without PostGIS in the target, ${FAILS}`,
  },
];

/** What is lost of a column between the source's log and the sink, whatever the target's column is. */
export function lossOnTheWay(
  { declared, composite }: Typed,
  from: DatabaseType,
  to: DatabaseType,
): string | undefined {
  if (composite) return AS_NULL;
  return LOSSES.find((each) => each.from === from && (each.to ?? to) === to && each.type.test(declared))
    ?.detail;
}

const INTEGER_BITS: Record<string, number> = {
  tinyint: 8,
  smallint: 16,
  mediumint: 24,
  int: 32,
  integer: 32,
  bigint: 64,
};

/** The values of an exact number's type, and its digits after the point. */
function rangeOf({
  type,
  declared,
  numeric,
}: Typed): { min: number; max: number; scale: number } | undefined {
  const bits = INTEGER_BITS[/^\w+/.exec(declared)?.[0] ?? ''];
  const unsigned = declared.includes('unsigned');
  if (type === 'BOOLEAN') return undefined;
  if (bits)
    return { min: unsigned ? 0 : -(2 ** (bits - 1)), max: 2 ** (unsigned ? bits : bits - 1), scale: 0 };
  if (!numeric && !type.startsWith('DECIMAL')) return undefined;
  const [, digits, scale = 0] = /\((\d+)(?:,(-?\d+))?\)/.exec(declared) ?? [];
  if (!digits) return { min: -Infinity, max: Infinity, scale: Infinity };
  const max = 10 ** (Number(digits) - Number(scale));
  return { min: unsigned ? 0 : -max, max, scale: Number(scale) };
}

/** The digits that a time keeps of a second. */
function fractionOf({ declared, native }: Typed): number {
  return Number(/\((\d)\)/.exec(declared)?.[1] ?? (native?.system === 'mysql' ? 0 : 6));
}

const ignoresCase = ({ native }: Typed): boolean => native?.type.endsWith('_ci') ?? false;

/** MySQL's, for a text. */
const charsetOf = ({ native }: Typed): string =>
  / COLLATE ([^_]+)/.exec(native?.type ?? '')?.[1] ?? 'utf8mb4';

function familyOf({ type, numeric }: Typed): string {
  if (numeric || /INT|^DECIMAL/.test(type)) return 'number';
  return { FLOAT: 'DOUBLE', TIMESTAMPTZ: 'TIMESTAMP', JSON: 'VARCHAR', UUID: 'VARCHAR' }[type] ?? type;
}

/** What a column of the target does to some values of the source's. Undefined if it holds them all. */
export function lossInto(from: Typed, into: Typed, inKey = false): string | undefined {
  if (familyOf(from) !== familyOf(into)) return 'values are converted, or rejected';
  const [given, held] = [rangeOf(from), rangeOf(into)];
  if (given && held) {
    if (held.scale < given.scale) return `numbers are rounded to ${held.scale} digits after the point`;
    if (held.max < given.max || held.min > given.min) return 'a number outside its range is rejected';
  }
  if (from.type === 'DOUBLE' && into.type === 'FLOAT') return 'numbers are rounded to about 7 digits';
  if (from.type.startsWith('TIME') && fractionOf(into) < fractionOf(from))
    return `times are rounded to ${fractionOf(into)} digits of a second`;
  if (into.maxLength && into.maxLength < (from.type === 'UUID' ? 36 : (from.maxLength ?? Infinity)))
    return `a text of over ${into.maxLength} characters is rejected`;
  if (charsetOf(into) !== 'utf8mb4' && charsetOf(into) !== charsetOf(from))
    return `a character that ${charsetOf(into)} lacks is rejected`;
  if (inKey && ignoresCase(into) && !ignoresCase(from) && from.type === 'VARCHAR')
    return 'keys that differ only in case or accents overwrite each other';
  return undefined;
}
