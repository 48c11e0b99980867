import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { DatabaseTable } from '../../contract/pipelines/databases.ts';
import { useClient } from '../shared/api.ts';

/** Every table of a database, asked for once each time that a step shows them. */
export function useTables(name: string): UseQueryResult<DatabaseTable[]> {
  const client = useClient();
  return useQuery({
    queryKey: ['tables', name],
    queryFn: async ({ signal }) => {
      const tables: DatabaseTable[] = [];
      for (;;) {
        const query = { limit: MAX_LIMIT, offset: tables.length };
        const { items, total } = await client.call('systems.tables', { params: { name }, query, signal });
        tables.push(...items);
        if (items.length === 0 || tables.length >= total) return tables;
      }
    },
    refetchOnWindowFocus: false,
  });
}
