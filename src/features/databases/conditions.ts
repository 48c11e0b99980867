import { HeddleError } from '../../platform/errors.ts';
import type { Bounds, Column } from '../loads/index.ts';
import type { Dialect } from './dialect.ts';
import { microsecondsAround } from './times.ts';

type Comparison = '>' | '>=' | '<';

function compare(
  dialect: Dialect,
  column: Column,
  type: Bounds['type'],
  by: Comparison,
  value: string,
): string {
  const name = dialect.quote(column.name);
  if (type === 'text') return `${dialect.bytewise(column)} ${by} ${dialect.text(value)}`;
  if (type === 'integer') {
    if (/^-?\d+(\.\d+)?$/.test(value)) return `${name} ${by} ${value}`;
    throw new HeddleError('invalid', `"${value}" is not an integer.`);
  }
  const { floor, ceiling } = microsecondsAround(value);
  return `${name} ${by} ${dialect.timestamp(by === '>' ? floor : ceiling)}`;
}

function isNumber({ type, numeric }: Column): boolean {
  return numeric === true || /INT|^DECIMAL|^DOUBLE|^FLOAT/.test(type);
}

/** A condition for the rows within the bounds. It leaves a time or a number bare, so that its index can be used. */
export function withinBounds(
  dialect: Dialect,
  column: Column,
  { type, from, before, nulls }: Bounds,
): string {
  const fits = { text: true, integer: isNumber(column), timestamp: /^(DATE|TIMESTAMP)/.test(column.type) };
  if (!fits[type]) {
    const message = `The column "${column.name}" is ${column.type}, which cannot be compared with ${type}s.`;
    throw new HeddleError('invalid', message, { hint: 'Read from a query that casts it.' });
  }
  const name = dialect.quote(column.name);
  const limits = [
    from && compare(dialect, column, type, from.inclusive ? '>=' : '>', from.value),
    before !== undefined && compare(dialect, column, type, '<', before),
  ];
  const range = limits.filter(Boolean).join(' AND ') || `${name} IS NOT NULL`;
  return nulls ? `(${range} OR ${name} IS NULL)` : range;
}

/** Selects the least and the greatest value of a column to split by. */
export function spanOf(dialect: Dialect, column: Column): string {
  const name = dialect.quote(column.name);
  if (/INT|^DECIMAL/.test(column.type) || column.numeric) return `MIN(${name}), MAX(${name})`;
  throw new HeddleError('invalid', `Chunks need an integer column, and "${column.name}" is ${column.type}.`);
}

/** Conditions of which each row meets exactly one, even if its value is NULL or lies outside the span. */
export function chunkConditions(column: string, least: bigint, greatest: bigint, count: number): string[] {
  const width = greatest - least + 1n;
  const steps = Array.from(
    { length: count - 1 },
    (_, at) => least + (width * BigInt(at + 1)) / BigInt(count),
  );
  const cuts = [...new Set(steps)].filter((cut) => cut > least);
  if (cuts.length === 0) return ['TRUE'];
  const upwards = cuts.map(
    (cut, at) => `${column} >= ${cut}${at + 1 < cuts.length ? ` AND ${column} < ${cuts[at + 1]}` : ''}`,
  );
  return [`(${column} < ${cuts[0]} OR ${column} IS NULL)`, ...upwards];
}
