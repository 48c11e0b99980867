import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Page } from '../../contract/list.ts';
import type { DataTableProps } from './data-table.tsx';
import { List, useListQuery } from './list.tsx';

const collator = new Intl.Collator('en', { numeric: true });

/** Unknown values come last in either direction. */
function orderBy<T>(sort: string): (a: T, b: T) => number {
  const field = sort.replace(/^-/, '') as keyof T;
  const direction = sort.startsWith('-') ? -1 : 1;
  return ({ [field]: a }, { [field]: b }) => {
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    const numeric = typeof a === 'number' && typeof b === 'number';
    return direction * (numeric ? a - b : collator.compare(String(a), String(b)));
  };
}

interface LocalListProps<T> extends Omit<DataTableProps<T>, 'sorting'> {
  toolbar?: ReactNode;
  /** The URL keys of the toolbar's filters, which `rows` has been through. */
  filterKeys?: string[];
  /** The text of a row that the search box looks in. Without it there is no box. */
  searchText?: (row: T) => string;
}

/** A `List` of rows that were read whole, such as 10,000 partitions. A column's `sort` names a field of the row. */
export function LocalList<T>({ rows, searchText, ...table }: LocalListProps<T>): ReactNode {
  const state = useListQuery();
  const q = state.q?.toLowerCase();
  const found = q && searchText ? rows.filter((row) => searchText(row).toLowerCase().includes(q)) : rows;
  const sorted = state.sort ? found.toSorted(orderBy(state.sort)) : found;
  const data = { items: sorted.slice(state.offset, state.offset + state.limit), total: found.length };
  const query = { data, error: null } as UseQueryResult<Page<T>>;
  return <List {...table} state={state} query={query} searchable={searchText !== undefined} />;
}
