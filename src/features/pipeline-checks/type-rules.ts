import type { CatalogColumn, DatabaseType } from '../databases/index.ts';
import type { Fault } from './plan.ts';

type Typed = Omit<CatalogColumn, 'name' | 'nullable'>;

const LEAVE_OUT = 'Give the column another type, or leave the table out.';
const UNLESS_HELD = 'Nothing, if it holds no such values.';

/** What the connectors do to a type, by its declaration. The first that matches counts. */
const LOSSES: { from: DatabaseType; to?: DatabaseType; type: RegExp; detail: string; blocks?: true }[] = [
  { from: 'postgres', type: /^interval/, detail: 'months and days arrive as a fixed number of seconds' },
  {
    from: 'postgres',
    type: /^time(\(\d\))? with time zone/,
    detail: 'it arrives in UTC, without its own offset',
  },
  { from: 'mysql', type: /^time\b/, detail: 'a value below 00:00 or from 24:00 on does not arrive as it is' },
];

/** What is lost of a column between the source's log and the sink, whatever the target's column is. */
export function lossOnTheWay(
  { declared }: Typed,
  from: DatabaseType,
  to: DatabaseType,
): Pick<Fault, 'detail' | 'fix' | 'warning'> | undefined {
  const loss = LOSSES.find(
    (each) => each.from === from && (each.to ?? to) === to && each.type.test(declared),
  );
  return loss && { detail: loss.detail, warning: !loss.blocks, fix: loss.blocks ? LEAVE_OUT : UNLESS_HELD };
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
  if (inKey && ignoresCase(into) && !ignoresCase(from) && from.type === 'VARCHAR')
    return 'keys that differ only in case or accents overwrite each other';
  return undefined;
}
