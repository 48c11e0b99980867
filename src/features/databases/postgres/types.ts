import type { Column } from '../../loads/index.ts';

const MAX_DECIMAL_DIGITS = 38;

/** Each type of a `Column` that has no parameters, after the name that PostgreSQL prints for it. */
const TYPES = new Map([
  ['boolean', 'BOOLEAN'],
  ['smallint', 'SMALLINT'],
  ['integer', 'INTEGER'],
  ['bigint', 'BIGINT'],
  ['real', 'FLOAT'],
  ['double precision', 'DOUBLE'],
  ['date', 'DATE'],
  ['time without time zone', 'TIME'],
  ['timestamp without time zone', 'TIMESTAMP'],
  ['timestamp with time zone', 'TIMESTAMPTZ'],
  ['uuid', 'UUID'],
  ['json', 'JSON'],
  ['jsonb', 'JSON'],
  ['bytea', 'BLOB'],
]);
const DECLARATIONS = new Map([...TYPES].map(([declared, type]) => [type, declared])).set(
  'UBIGINT',
  'numeric(20)',
);

/** Those of the rest that every database has. An enum or an extension's type may be missing in another. */
const BUILT_IN =
  /^(numeric|text|character|bpchar|interval|time with|bit|money|inet|cidr|macaddr8?|xml|oid|tsvector|tsquery|point|line|lseg|box|path|polygon|circle|(int4|int8|num|ts|tstz|date)(multi)?range)( |$)/;

/** `declared` is as format_type prints it. */
export function typeOf(declared: string): Omit<Column, 'name' | 'nullable'> {
  const [sizes = '', first, second] = /\((\d+)(?:,(-?\d+))?\)/.exec(declared) ?? [];
  const bare = declared.replace(sizes, '');
  const element = bare.replace('[]', '');
  const portable = TYPES.has(element) || BUILT_IN.test(element);
  const base = {
    type: 'VARCHAR',
    ...(portable && { native: { system: 'postgres', type: declared } as const }),
  };
  if (bare === 'numeric') {
    const [digits, scale] = [Number(first), Number(second)];
    const fits = digits <= MAX_DECIMAL_DIGITS && scale >= 0 && scale <= digits;
    return fits ? { ...base, type: `DECIMAL(${digits},${scale})` } : { ...base, numeric: true };
  }
  if (first && /^character( varying)?$/.test(bare)) return { ...base, maxLength: Number(first) };
  return { ...base, type: TYPES.get(bare) ?? 'VARCHAR' };
}

export function declare({ type, native, numeric, maxLength }: Column): string {
  if (native?.system === 'postgres') return native.type;
  if (type.startsWith('DECIMAL')) return type;
  if (numeric) return 'numeric';
  return DECLARATIONS.get(type) ?? (maxLength ? `varchar(${maxLength})` : 'text');
}
