import type { UseQueryResult } from '@tanstack/react-query';
import type { Combination, Mapping } from '../../contract/batch/task-type.ts';
import { useApi } from '../shared/api.ts';

/** A task type's mapping for a combination, with its schema. Null without a combination. */
export function useMapping(
  name: string,
  combination: Combination | undefined,
): UseQueryResult<Mapping | null> {
  const parts = Object.entries(combination ?? {}) as [keyof Combination, string | null][];
  const query = useApi(
    'task-types.mappings',
    { params: { name }, query: Object.fromEntries(parts.filter(([, value]) => value !== null)) },
    { refresh: false, enabled: combination !== undefined },
  );
  // The query cannot ask for a null, and the answer to an earlier one stays on show.
  const found = query.data?.items.find((one) => parts.every(([part, value]) => one[part] === value));
  return { ...query, data: combination ? found : null } as UseQueryResult<Mapping | null>;
}
