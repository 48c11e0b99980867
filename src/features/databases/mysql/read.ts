import type { Session } from '../../../adapters/sql/index.ts';
import type { Column } from '../../loads/index.ts';
import { quote } from './quoting.ts';

function printed({ type, numeric }: Column, value: string): string {
  // Adding zero turns bits into a number, and drops the padding of ZEROFILL.
  if (numeric || /INT|^DECIMAL/.test(type)) return `${value} + 0`;
  switch (type) {
    case 'BOOLEAN':
      return `CASE ${value} + 0 WHEN 0 THEN 'f' WHEN 1 THEN 't' ELSE ${value} + 0 END`;
    case 'FLOAT':
      // MySQL prints six digits of a float, which may be another float.
      return `IF(CAST(CONCAT(${value}) AS FLOAT) = ${value}, CONCAT(${value}), CONCAT(CAST(${value} AS DOUBLE)))`;
    case 'TIMESTAMPTZ':
      return `CONCAT(${value}, '+00')`;
    case 'BLOB':
      return String.raw`CONCAT('\\x', LOWER(HEX(${value})))`;
    case 'VARCHAR':
    case 'JSON':
      return `CONCAT('"', REPLACE(CONVERT(${value} USING utf8mb4), '"', '""'), '"')`;
    default:
      return value;
  }
}

/** The server prints each row as a line of CSV, so the client handles one text for it and no values. */
export function read(session: Session, columns: Column[], rest: string): AsyncGenerator<Buffer, number> {
  const fields = columns.map((column) => {
    const value = quote(column.name);
    return `IF(${value} IS NULL, '', ${printed(column, value)})`;
  });
  return session.download(String.raw`SELECT CONCAT(${fields.join(", ',', ")}, '\n') ${rest}`);
}
