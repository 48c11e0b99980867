import { notifications } from '@mantine/notifications';
import {
  hashKey,
  useMutation,
  useQuery,
  useQueryClient,
  type UseMutationResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { createContext, use } from 'react';
import { ApiError, type Arguments, type HeddleClient, type Input, type Output } from '../../client/index.ts';
import type { OperationId } from '../../contract/operations.ts';
import type { FieldError } from '../../contract/problem.ts';

const REFRESH_MS = 4000;

export const ClientContext = createContext<HeddleClient | null>(null);

export function useClient(): HeddleClient {
  return use(ClientContext)!;
}

export function statusOf(error: Error | null): number | undefined {
  return error instanceof ApiError ? error.problem.status : undefined;
}

/** Whether the server could not answer, as opposed to answering no. */
export function isOutage(error: Error | null): error is Error {
  return error !== null && (statusOf(error) || 500) >= 500;
}

export function fieldErrorsOf(error: Error | null): FieldError[] {
  return (error instanceof ApiError && error.problem.errors) || [];
}

interface ReadOptions<T> {
  /** Milliseconds between reads, or false to read once. */
  refresh?: number | false | ((latest: T | undefined) => number);
  enabled?: boolean;
}

/** Reads and keeps reading. While only the query or the body changes, the last answer stays on show. */
export function useApi<Id extends OperationId>(
  id: Id,
  input: Input<Id>,
  { refresh = REFRESH_MS, enabled }: ReadOptions<Output<Id>> = {},
): UseQueryResult<Output<Id>> {
  const client = useClient();
  const subject = hashKey([id, input.params]);
  return useQuery<Output<Id>>({
    queryKey: [subject, input],
    queryFn: ({ signal }) => client.call(id, ...([{ ...input, signal }] as Arguments<Id>)),
    placeholderData: (data, query) => (query?.queryKey[0] === subject ? data : undefined) as never,
    // Each refusal is an entry in the audit trail.
    refetchInterval: ({ state }) =>
      statusOf(state.error) !== 403 && (typeof refresh === 'function' ? refresh(state.data) : refresh),
    refetchOnWindowFocus: refresh !== false,
    enabled,
  });
}

export function notifyOfError({ message }: Error): void {
  notifications.show({ color: 'red', message, autoClose: 10_000 });
}

interface WriteOptions<Id extends OperationId> {
  /** The notification to show on success. */
  done?: string | ((output: Output<Id>) => string);
  onSuccess?: (output: Output<Id>) => void;
  /** Shows a failure as a notification, for a button that has no dialog or form to show it in. */
  notifyError?: boolean;
}

/** Writes, then reads everything on the page again. */
export function useApiMutation<Id extends OperationId>(
  id: Id,
  { done, onSuccess, notifyError }: WriteOptions<Id> = {},
): UseMutationResult<Output<Id>, Error, Input<Id>> {
  const client = useClient();
  const queries = useQueryClient();
  return useMutation({
    mutationFn: (input: Input<Id>) => client.call(id, ...([input] as Arguments<Id>)),
    onSuccess: (output) => {
      if (done) notifications.show({ message: typeof done === 'string' ? done : done(output) });
      onSuccess?.(output);
      void queries.invalidateQueries();
    },
    onError: notifyError ? notifyOfError : undefined,
  });
}
