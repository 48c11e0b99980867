import type { TObject, TOptional, TSchema, TUnsafe, Static } from 'typebox';
import { Choice, Items, Optional, Shape, Text, Whole } from './fields.ts';

export const DEFAULT_LIMIT = 100;
export const MAX_LIMIT = 1000;

export const pagingQuery = {
  limit: Optional(
    Whole('The most items to return.', { minimum: 1, maximum: MAX_LIMIT, default: DEFAULT_LIMIT }),
  ),
  offset: Optional(Whole('How many items to skip.', { minimum: 0, maximum: 1e9, default: 0 })),
};

const searchQuery = {
  ...pagingQuery,
  q: Optional(Text('Keeps the items that contain this text, in any letter case.', { maxLength: 500 })),
};

export type ListQueryFields = typeof searchQuery & { sort: TOptional<TUnsafe<string>> };

/** A request as it is narrowed for a caller with limited rights. No caller can send `only`. */
export type Narrowed<T> = T & { only?: string[] };

export interface ListQuery {
  limit?: number;
  offset?: number;
  q?: string;
  sort?: string;
}

export interface Page<T> {
  items: T[];
  total: number;
}

/** The query fields of every list: spread them into the operation's own. */
export function listQuery(sortable: readonly string[]): ListQueryFields {
  const orders = sortable.flatMap((field) => [field, `-${field}`]);
  return { ...searchQuery, sort: Optional(Choice(orders, 'The field to sort by, with - for descending.')) };
}

export type PageSchema<T extends TSchema> = TObject<{ items: TUnsafe<Static<T>[]>; total: TUnsafe<number> }>;

export function PageOf<T extends TSchema>(item: T): PageSchema<T> {
  return Shape({ items: Items(item, 'One page of the list.'), total: Whole('How many items match in all.') });
}
