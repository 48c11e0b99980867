import type { Column } from '../../loads/index.ts';

const MAX_DECIMAL_DIGITS = 38;
/** A key has at most 3072 bytes, at four to a character. Some are left for its other columns. */
const KEY_CHARACTERS = 700;
/** Longer texts are stored apart, so that a wide table stays within the size of a row. */
const MAX_VARCHAR = 255;

/** The first that matches a declaration gives its type. */
const TYPES: [RegExp, string][] = [
  [/^((tinyint|bit)\(1\)|boolean)$/, 'BOOLEAN'],
  [/^(bigint.* unsigned|bit)/, 'UBIGINT'],
  [/^(bigint|int.* unsigned)/, 'BIGINT'],
  [/^(int|mediumint|smallint.* unsigned)/, 'INTEGER'],
  [/^(smallint|tinyint|year)/, 'SMALLINT'],
  [/^float/, 'FLOAT'],
  [/^double/, 'DOUBLE'],
  [/^datetime/, 'TIMESTAMP'],
  [/^timestamp/, 'TIMESTAMPTZ'],
  [/^date/, 'DATE'],
  [/^time/, 'TIME'],
  [/^json/, 'JSON'],
  [/^(\w*(blob|binary|point|linestring|polygon)|geom|vector)/, 'BLOB'],
];

const DECLARATIONS: Record<string, string> = {
  BOOLEAN: 'boolean',
  SMALLINT: 'smallint',
  INTEGER: 'int',
  BIGINT: 'bigint',
  UBIGINT: 'bigint unsigned',
  FLOAT: 'float',
  DOUBLE: 'double',
  DATE: 'date',
  TIME: 'time(6)',
  TIMESTAMP: 'datetime(6)',
  // In UTC. MySQL's own timestamp ends in 2038.
  TIMESTAMPTZ: 'datetime(6)',
  UUID: 'char(36)',
  // JSON becomes text, since MySQL's json would round long numbers.
};

/** `declared` is as SHOW COLUMNS prints it. */
export function typeOf(declared: string, collation?: string | null): Omit<Column, 'name' | 'nullable'> {
  const native = {
    system: 'mysql',
    type: collation ? `${declared} COLLATE ${collation}` : declared,
  } as const;
  const [, digits, scale] = /^decimal\((\d+),(\d+)\)/.exec(declared) ?? [];
  if (Number(digits) > MAX_DECIMAL_DIGITS) return { type: 'VARCHAR', numeric: true, native };
  if (digits) return { type: `DECIMAL(${digits},${scale})`, native };
  const [, length] = /^(?:var)?char\((\d+)\)/.exec(declared) ?? [];
  if (length) return { type: 'VARCHAR', maxLength: Number(length), native };
  return { type: TYPES.find(([pattern]) => pattern.test(declared))?.[1] ?? 'VARCHAR', native };
}

export function declare({ type, native, numeric, maxLength }: Column, keys?: number): string {
  if (native?.system === 'mysql' && !(keys && /^\w*(text|blob|json)/.test(native.type))) return native.type;
  if (type.startsWith('DECIMAL')) return type;
  if (numeric) return 'decimal(65,30)';
  if (type in DECLARATIONS) return DECLARATIONS[type]!;
  const inKey = keys && Math.min(Math.floor(KEY_CHARACTERS / keys), maxLength ?? Infinity);
  if (type === 'BLOB') return inKey ? `varbinary(${inKey})` : 'longblob';
  if (inKey) return `varchar(${inKey})`;
  return maxLength && maxLength <= MAX_VARCHAR ? `varchar(${maxLength})` : 'longtext';
}
