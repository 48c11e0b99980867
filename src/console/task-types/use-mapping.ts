import type { UseQueryResult } from '@tanstack/react-query';
import type { Combination, Mapping } from '../../contract/batch/task-type.ts';
import { useApi } from '../shared/api.ts';
import { parts } from './parts.ts';

/** A task type's mapping for a combination, with its schema. Null without a combination. */
export function useMapping(
  name: string,
  combination: Combination | undefined,
): UseQueryResult<Mapping | null> {
  const wanted = combination ? parts.map((part) => [part, combination[part]] as const) : [];
  const query = useApi(
    'task-types.mappings',
    { params: { name }, query: Object.fromEntries(wanted.filter(([, value]) => value !== null)) },
    { refresh: false, enabled: combination !== undefined },
  );
  // The query cannot ask for a null, and the answer to an earlier one stays on show.
  const found = query.data?.items.find((one) => wanted.every(([part, value]) => one[part] === value));
  return { ...query, data: combination ? found : null } as UseQueryResult<Mapping | null>;
}
