import { useDebouncedValue } from '@mantine/hooks';
import type { Input, Output } from '../../client/index.ts';
import type { OperationId } from '../../contract/operations.ts';
import { useApi } from './api.ts';

interface Preview<T> {
  data: T | undefined;
  error: Error | null;
  /** Whether the answer is to the form as it is now, and not to what it held a moment ago. */
  current: boolean;
}

/** The dry run of a form, asked for once typing pauses. Without an input there is none. */
export function usePreview<Id extends OperationId>(
  id: Id,
  input: Input<Id> | undefined,
): Preview<Output<Id>> {
  const typed = input ? JSON.stringify(input) : '';
  const [settled] = useDebouncedValue(typed, 300);
  const query = useApi(id, JSON.parse(settled || '{}') as Input<Id>, {
    refresh: false,
    enabled: settled !== '',
  });
  if (!input) return { data: undefined, error: null, current: false };
  return {
    data: query.error ? undefined : query.data,
    error: query.error,
    current: settled === typed && !query.isFetching,
  };
}
