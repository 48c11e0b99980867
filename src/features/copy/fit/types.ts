import type { DeclaredColumn } from '../../../contract/batch/ends/formats.ts';
import { invalidField } from '../../../platform/errors.ts';
import type { Column } from '../../loads/index.ts';

export type Family =
  | 'text'
  | 'exact'
  | 'float'
  | 'numeric'
  | 'boolean'
  | 'date'
  | 'time'
  | 'timestamp'
  | 'timestamptz'
  | 'uuid'
  | 'json'
  | 'blob';

/** The digits that every value of an integer type may have, and that its greatest has. */
const INTEGERS: Record<string, [safe: number, most: number]> = {
  SMALLINT: [4, 5],
  INTEGER: [9, 10],
  BIGINT: [18, 19],
  UBIGINT: [19, 20],
};

export const isInteger = ({ type }: Column): boolean => type in INTEGERS;

export function familyOf(column: Column): Family {
  const { type } = column;
  if (type === 'VARCHAR') return column.numeric ? 'numeric' : 'text';
  if (isInteger(column) || type.startsWith('DECIMAL')) return 'exact';
  return type === 'FLOAT' || type === 'DOUBLE' ? 'float' : (type.toLowerCase() as Family);
}

export const isNumber = (column: Column): boolean => ['exact', 'float', 'numeric'].includes(familyOf(column));
export const isDated = (column: Column): boolean =>
  ['date', 'timestamp', 'timestamptz'].includes(familyOf(column));

/** Of an exact number: how many digits before the point always fit, how many it may have, and how many after the point. */
export function digitsOf({ type }: Column): { safe: number; most: number; scale: number } {
  const [precision = 0, scale = 0] = type.match(/\d+/g)?.map(Number) ?? [];
  const [safe, most] = INTEGERS[type] ?? [precision - scale, precision - scale];
  return { safe, most, scale };
}

/** Whether every value of one type is a value of the other, spelled the same. Lengths and NULL are left aside. */
export function typeFits(source: Column, target: Column): boolean {
  const [from, to] = [familyOf(source), familyOf(target)];
  if (to === 'text') return true;
  if (from === to && source.type === target.type) return true;
  if (from !== 'exact') return to === 'numeric' && from === 'float';
  if (to !== 'exact') return to === 'numeric' || to === 'float';
  const [own, room] = [digitsOf(source), digitsOf(target)];
  return own.most <= room.safe && own.scale <= room.scale && target.type !== 'UBIGINT';
}

export function lengthFits(source: Column, target: Column): boolean {
  return familyOf(target) !== 'text' || (source.maxLength ?? Infinity) <= (target.maxLength ?? Infinity);
}

/** Whether no value of the source column can be a bad one for the target. */
export function fits(source: Column, target: Column): boolean {
  return typeFits(source, target) && lengthFits(source, target) && (target.nullable || !source.nullable);
}

export function declaredColumn(declared: DeclaredColumn, index: number): Column {
  const { name, type = 'text', precision, scale, maxLength, nullable = true } = declared;
  const own = { name, nullable };
  if (type === 'text') return { ...own, type: 'VARCHAR', maxLength };
  if (type !== 'decimal') return { ...own, type: type === 'binary' ? 'BLOB' : type.toUpperCase() };
  if (precision === undefined && scale === undefined) return { ...own, type: 'VARCHAR', numeric: true };
  if ((scale ?? 0) > (precision ?? 38))
    throw invalidField(`/source/columns/${index}/scale`, 'must not be greater than the precision');
  return { ...own, type: `DECIMAL(${precision ?? 38},${scale ?? 0})` };
}
