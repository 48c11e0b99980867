import { DEFAULT_LIMIT, type ListQuery, type Page } from '../contract/list.ts';

/** The order of texts in every list. One that is kept in this order is sorted in a single pass. */
export const compareText: (a: string, b: string) => number = new Intl.Collator('en', { numeric: true })
  .compare;

export interface ListRules<T> {
  /** The order when the query names none. */
  sort: string;
  /** The texts that `q` looks in. */
  searched(item: T): (string | null | undefined)[];
  /** Values to sort by, for fields that do not sort as they read. */
  sortValues?: Record<string, (item: T) => unknown>;
}

/** The regular expression that matches `text` itself. */
export function literalPattern(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\0', '\\x00');
}

export function sortOrder(sort: string): { field: string; direction: 1 | -1 } {
  return sort.startsWith('-') ? { field: sort.slice(1), direction: -1 } : { field: sort, direction: 1 };
}

export function pageOf<T>(items: T[], { limit = DEFAULT_LIMIT, offset = 0 }: ListQuery = {}): Page<T> {
  return { items: items.slice(offset, offset + limit), total: items.length };
}

/** A list that is never paged, in the shape of one that is. */
export function wholeList<T>(items: T[]): Page<T> {
  return { items, total: items.length };
}

/** Searches, sorts and pages a list held in memory. Unknown values come last either way; ties keep their order. */
export function listPage<T>(items: T[], query: ListQuery, rules: ListRules<T>): Page<T> {
  // A pattern, since lowering the case of each text would copy them all.
  const pattern = query.q ? new RegExp(literalPattern(query.q), 'i') : undefined;
  const matches = (text: string | null | undefined): boolean => text != null && pattern!.test(text);
  const found = pattern ? items.filter((item) => rules.searched(item).some(matches)) : items;
  const { field, direction } = sortOrder(query.sort ?? rules.sort);
  const valueOf = rules.sortValues?.[field] ?? ((item: T): unknown => item[field as keyof T]);
  const sorted = found
    .map((item) => ({ item, value: valueOf(item) }))
    .sort(({ value: a }, { value: b }) => {
      if (a === b) return 0;
      if (a == null || b == null) return Number(a == null) - Number(b == null);
      return direction * (typeof a === 'string' ? compareText(a, b as string) : Number(a) - Number(b));
    });
  return pageOf(
    sorted.map(({ item }) => item),
    query,
  );
}
