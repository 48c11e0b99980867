import type { CatalogColumn, Dialect } from '../databases/index.ts';

/** The type that takes what Debezium makes of a column. `keys` is the length of the key, if the column is in it. */
export function targetType(column: CatalogColumn, dialect: Dialect, keys?: number): string {
  const { declared } = column;
  if (declared === 'bit(1)')
    return column.native?.system === 'mysql' && dialect.type === 'mysql' ? declared : 'boolean';
  if (/^bit\(\d+\)$/.test(declared)) return declared;
  // It holds any number up to 127, and is sent as one.
  if (declared === 'tinyint(1)' && dialect.type === 'postgres') return 'smallint';
  return dialect.declare(column, keys);
}
