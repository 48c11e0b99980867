import { HeddleError } from '../../platform/errors.ts';
import type { Dialect, TableName } from './dialect.ts';

export interface NamePart {
  text: string;
  /** It was in quotes, so its case is meant. */
  exact: boolean;
}

const PART = '"(?:[^"]|"")+"|`(?:[^`]|``)+`|[^."`\\s](?:[^.]*[^.\\s])?';
const TABLE = new RegExp(`^(?:(${PART})\\s*\\.\\s*)?(${PART})$`);

function partOf(typed: string): NamePart {
  const [quote] = /^["`]/.exec(typed) ?? [];
  return { text: quote ? typed.slice(1, -1).replaceAll(quote + quote, quote) : typed, exact: Boolean(quote) };
}

/** Reads `table` or `schema.table`, either part in double quotes or backticks if need be. Undefined if it is neither. */
export function parseTable(typed: string): { schema?: NamePart; name: NamePart } | undefined {
  const [, schema, name] = TABLE.exec(typed.trim()) ?? [];
  return name ? { schema: schema ? partOf(schema) : undefined, name: partOf(name) } : undefined;
}

/** The table in SQL. */
export function qualified({ quote }: Dialect, { schema, name }: TableName): string {
  return `${quote(schema)}.${quote(name)}`;
}

/** What `parseTable` reads as this table. */
export function printTable({ schema, name }: TableName): string {
  const print = (part: string): string =>
    /^[^."`\s]+$/.test(part) ? part : `"${part.replaceAll('"', '""')}"`;
  return `${print(schema)}.${print(name)}`;
}

/** Those of exactly this name or, if there are none and the case is open, those that differ only in case. */
export function named<T>(wanted: NamePart, items: T[], nameOf: (item: T) => string): T[] {
  const exact = items.filter((item) => nameOf(item) === wanted.text);
  if (exact.length > 0 || wanted.exact) return exact;
  return items.filter((item) => nameOf(item).toLowerCase() === wanted.text.toLowerCase());
}

/** `owner` starts a sentence. */
export function columnNamed<T extends { name: string }>(name: string, columns: T[], owner: string): T {
  const [column, other] = named({ text: name, exact: false }, columns, (each) => each.name);
  if (column && !other) return column;
  throw new HeddleError('invalid', `${owner} has no column "${name}".`, {
    hint: `Its columns are ${columns.map((each) => each.name).join(', ')}.`,
  });
}
