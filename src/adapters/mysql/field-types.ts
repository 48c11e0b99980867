import type { FieldPacket } from 'mysql2';

const UNSIGNED = 32;
const BINARY_CHARSET = 63;

/** By the protocol's number for the type. */
const INTEGERS: Record<number, string> = {
  1: 'tinyint',
  2: 'smallint',
  3: 'int',
  8: 'bigint',
  9: 'mediumint',
};
const TIMES: Record<number, string> = { 7: 'timestamp', 11: 'time', 12: 'datetime' };
const PLAIN: Record<number, string> = {
  4: 'float',
  5: 'double',
  6: 'longtext',
  10: 'date',
  13: 'year',
  245: 'json',
  255: 'geometry',
};
const [TINYINT, BIT, DECIMAL] = [1, 16, 246];

/** A declaration that holds every value of a result's column. The connection's character set must be utf8mb4. */
export function declarationOf(field: FieldPacket): string {
  const { columnType: type = 0, columnLength: length = 0, decimals, characterSet } = field;
  const unsigned = (Number(field.flags) & UNSIGNED) !== 0;
  if (type === TINYINT && length === 1) return 'tinyint(1)';
  if (type in INTEGERS) return INTEGERS[type] + (unsigned ? ' unsigned' : '');
  if (type in TIMES) return `${TIMES[type]}(${Math.min(decimals, 6)})`;
  if (type in PLAIN) return PLAIN[type]!;
  if (type === BIT) return `bit(${length})`;
  if (type === DECIMAL) {
    // The length counts the sign and the point.
    const digits = length - Number(!unsigned) - Number(decimals > 0);
    return `decimal(${Math.min(Math.max(digits, decimals, 1), 65)},${Math.min(decimals, 30)})`;
  }
  if (characterSet === BINARY_CHARSET) return length <= 255 ? `varbinary(${length})` : 'longblob';
  return length > 0 && length <= 4 * 255 ? `varchar(${Math.ceil(length / 4)})` : 'longtext';
}
