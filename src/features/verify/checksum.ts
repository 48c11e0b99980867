import { DELETED_COLUMN, ORIGIN_COLUMN } from '../../contract/pipelines/pipeline.ts';
import {
  qualified,
  type CatalogColumn,
  type DatabaseType,
  type Dialect,
  type TableName,
} from '../databases/index.ts';

/** How a column is turned into text that both databases print alike. */
type Form =
  | 'boolean'
  | 'bits'
  | 'money'
  | 'interval'
  | 'exact'
  | 'single'
  | 'double'
  | 'time'
  | 'plain'
  | 'bytes'
  | 'json'
  | 'padded'
  | 'text';

/** A column as one side reads it. Null stands for one that the target does not have yet. */
export type Term = { name: string; form: Form } | null;

const isFloat = ({ type }: CatalogColumn): boolean => type === 'FLOAT' || type === 'DOUBLE';
const isExact = ({ type, numeric }: CatalogColumn): boolean => numeric === true || /INT|^DECIMAL/.test(type);
const isPadded = ({ declared }: CatalogColumn): boolean => /^char(acter)?\(\d+\)$/.test(declared);
/** Whether it keeps a document's value rather than its text. */
const reprintsJson = ({ declared, native }: CatalogColumn): boolean =>
  declared === (native?.system === 'mysql' ? 'json' : 'jsonb');

/** The form of `own`, which is one of the pair. */
export function formOf(own: CatalogColumn, source: CatalogColumn, target: CatalogColumn): Form {
  if (/^bit\(\d+\)$/.test(own.declared)) return own.declared === 'bit(1)' ? 'boolean' : 'bits';
  if (source.declared === 'money') return 'money';
  if (own.declared.startsWith('interval') && !target.declared.startsWith('interval')) return 'interval';
  if ((isFloat(own) || isExact(own)) && (isFloat(source) || isFloat(target)))
    return source.type === 'FLOAT' ? 'single' : 'double';
  if (isExact(own)) return 'exact';
  if (own.type === 'BOOLEAN') return 'boolean';
  if (own.type === 'DATE') return 'plain';
  if (own.type.startsWith('TIME')) return 'time';
  if (own.type === 'BLOB') return 'bytes';
  // The connector prints MySQL's documents in a way of its own, but passes PostgreSQL's text on.
  if (
    source.type === 'JSON' &&
    (reprintsJson(target) || (reprintsJson(source) && source.native?.system === 'mysql'))
  )
    return 'json';
  return isPadded(source) || isPadded(target) ? 'padded' : 'text';
}

/**
 * A float as an integer and a power of two, which is exact; the two databases print some floats with other digits. The
 * 0.37 keeps common values away from where their logarithms could round apart, and the two halves keep a power finite.
 */
function binary(
  value: string,
  power: (exponent: string) => string,
  whole: (number: string) => string,
): string {
  const exponent = `floor(ln(abs(${value})) / 0.6931471805599453 + 0.37)`;
  const half = `floor(${exponent} / 2)`;
  const digits = `${value} * ${power(`-${half}`)} * ${power(`${half} - ${exponent}`)} * ${power('53')}`;
  return `concat(${whole(digits)}, 'p', ${whole(exponent)})`;
}

interface Printer extends Partial<Record<Form, (column: string) => string>> {
  /** Sixty bits of the hash of a row's fields, none of which holds a bar. */
  row(fields: string[]): string;
}

const pgHash = (text: string): string => `encode(sha256(convert_to(${text}, 'UTF8')), 'hex')`;
const pgTrimmed = (text: string): string =>
  `CASE WHEN strpos(${text}, '.') > 0 THEN rtrim(rtrim(${text}, '0'), '.') ELSE ${text} END`;
const pgFloat = (value: string): string =>
  `CASE WHEN ${value} = 0 THEN '0' WHEN abs(${value}) < 'Infinity'
     THEN ${binary(
       value,
       (exponent) => `power(2::float8, ${exponent})`,
       (number) => `(${number})::bigint`,
     )}
     ELSE ${value}::text END`;

/** As the connector spells one for a target that has no such type. */
function isoInterval(column: string): string {
  const part = (unit: string): string => pgTrimmed(`extract(${unit} FROM ${column})::numeric::text`);
  const date = `${part('year')} || 'Y' || ${part('month')} || 'M' || ${part('day')} || 'D'`;
  return `'P' || ${date} || 'T' || ${part('hour')} || 'H' || ${part('minute')} || 'M' || ${part('second')} || 'S'`;
}

const myHash = (text: string): string => `SHA2(CONVERT(${text} USING utf8mb4), 256)`;
const myTrimmed = (text: string): string =>
  `IF(LOCATE('.', ${text}), TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM ${text})), ${text})`;
const myFloat = (value: string): string =>
  `IF(${value} = 0, '0', ${binary(
    value,
    (exponent) => `POW(2, ${exponent})`,
    (number) => `CAST(${number} AS SIGNED)`,
  )})`;

const PRINTERS: Record<DatabaseType, Printer> = {
  postgres: {
    boolean: (column) => `${column}::int::text`,
    bits: (column) => `ltrim(${column}::text, '0')`,
    money: (column) => pgTrimmed(`${column}::numeric::text`),
    interval: (column) => pgHash(isoInterval(column)),
    exact: (column) => pgTrimmed(`${column}::text`),
    single: (column) => pgFloat(`${column}::float4::float8`),
    double: (column) => pgFloat(`${column}::float8`),
    // The session is in UTC.
    time: (column) => pgTrimmed(`replace(${column}::text, '+00', '')`),
    plain: (column) => `${column}::text`,
    bytes: (column) => `encode(sha256(${column}), 'hex')`,
    json: (column) => pgHash(`${column}::jsonb::text`),
    padded: (column) => pgHash(`rtrim(${column}::text)`),
    // As it is printed, which a cast to text is not for every type.
    text: (column) => pgHash(`CASE WHEN ${column} IS NULL THEN NULL ELSE concat(${column}) END`),
    row: (fields) =>
      `('x' || left(${pgHash(`array_to_string(ARRAY[${fields.join()}]::text[], '|', 'N')`)}, 15))::bit(60)::bigint`,
  },
  mysql: {
    boolean: (column) => `CAST(${column} + 0 AS CHAR)`,
    bits: (column) => `TRIM(LEADING '0' FROM BIN(${column} + 0))`,
    money: (column) => myTrimmed(`CAST(${column} AS CHAR)`),
    // Adding zero drops the padding of ZEROFILL.
    exact: (column) => myTrimmed(`CAST(${column} + 0 AS CHAR)`),
    single: (column) => myFloat(`CAST(CAST(${column} AS FLOAT) AS DOUBLE)`),
    double: (column) => myFloat(`CAST(${column} AS DOUBLE)`),
    time: (column) => myTrimmed(`CAST(${column} AS CHAR)`),
    plain: (column) => `CAST(${column} AS CHAR)`,
    bytes: (column) => `SHA2(${column}, 256)`,
    json: (column) => myHash(`CAST(${column} AS JSON)`),
    padded: (column) => myHash(`RTRIM(${column})`),
    text: myHash,
    row: (fields) =>
      `CAST(CONV(LEFT(SHA2(CONCAT_WS('|', ${fields.map((field) => `IFNULL(${field}, 'N')`).join()}), 256), 15), 16, 10) AS UNSIGNED)`,
  },
};

export interface Selection {
  table: TableName;
  terms: Term[];
  /** Keeps the rows that came from one source table. */
  origin?: string | null;
  /** Leaves out the rows that are flagged as deleted. */
  flagged?: boolean;
}

/** Selects the number of rows and the sum of their hashes, which is the same in any order. No row leaves the database. */
export function checksumQuery(dialect: Dialect, { table, terms, origin = null, flagged }: Selection): string {
  const { quote, text, type } = dialect;
  const printer = PRINTERS[type];
  const fields = terms.map((term) => (term ? printer[term.form]!(quote(term.name)) : 'NULL'));
  const conditions = ['TRUE'];
  if (origin !== null) {
    const column = dialect.bytewise({ name: ORIGIN_COLUMN, type: 'VARCHAR', nullable: false });
    conditions.push(`${column} = ${text(origin)}`);
  }
  if (flagged) conditions.push(`${quote(DELETED_COLUMN)} IS NOT TRUE`);
  return `SELECT count(*), coalesce(sum(${printer.row(fields)}), 0) FROM ${qualified(dialect, table)} WHERE ${conditions.join(' AND ')}`;
}
