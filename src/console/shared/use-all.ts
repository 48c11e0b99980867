import type { UseQueryResult } from '@tanstack/react-query';
import type { Output } from '../../client/index.ts';
import type { Collection } from '../../contract/kinds.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { useApi } from './api.ts';

/** The resources of a kind by name, to choose from. They are read again after a write, and seldom otherwise. */
export function useAll<C extends Collection>(collection: C): UseQueryResult<Output<`${C}.list`>> {
  const input = { query: { limit: MAX_LIMIT, sort: 'name' } };
  return useApi<`${C}.list`>(`${collection}.list`, input as never, { refresh: 30_000 });
}

export function useNames(collection: Collection): string[] {
  return useAll(collection).data?.items.map(({ name }) => name) ?? [];
}
