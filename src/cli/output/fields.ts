import { aligned, table } from './table.ts';
import { indent, type Line } from './text.ts';
import { inline } from './values.ts';

type Fields = Record<string, unknown>;

/** Any object of the API, under the API's own field names: plain values first, then the nested ones. */
export function fields(object: object): Line[] {
  const entries = Object.entries(object).filter(([, value]) => value !== undefined);
  const plain = entries.filter(([, value]) => !isNested(value));
  const nested = entries.filter(([, value]) => isNested(value)) as [string, Fields | Fields[]][];
  return [
    ...aligned(plain.map(([key, value]) => [`${key}:`, inline(value)])),
    ...nested.flatMap(([key, value]) => [
      `${key}:`,
      ...indent(Array.isArray(value) ? rows(value) : fields(value)),
    ]),
  ];
}

/** A table with a column for each field. */
export function rows(items: readonly object[]): Line[] {
  const keys = new Set(items.flatMap((item) => Object.keys(item)));
  const columns = [...keys].map(
    (key) => [heading(key), (item: object) => inline((item as Fields)[key])] as const,
  );
  return table(items, Object.fromEntries(columns));
}

function heading(key: string): string {
  return key.replace(/\B[A-Z]/g, '-$&').toUpperCase();
}

function isNested(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every(isNested);
  return typeof value === 'object' && value !== null && Object.keys(value).length > 0;
}
