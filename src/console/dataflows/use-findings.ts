import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { Preview, PreviewRequest } from '../../contract/batch/dataflows.ts';
import { useClient } from '../shared/api.ts';

export type Finding = Preview['operators'][string];

export interface Findings {
  /** The latest answer, with the operator whose rows it holds. */
  preview: (Preview & { show: string | undefined }) | undefined;
  of: (operator: string) => Finding | undefined;
  error: Error | null;
  /** Whether the answer is to the operators as they are now. */
  current: boolean;
  refresh: () => void;
}

/** Previews the operators once editing pauses, unless `held`. The last answer stays until the next has come. */
export function useFindings(request: PreviewRequest, held: boolean): Findings {
  const client = useClient();
  const typed = JSON.stringify(request);
  const [settled] = useDebouncedValue(typed, 400);
  const query = useQuery({
    queryKey: ['dataflow-preview', settled],
    queryFn: async ({ signal }) => {
      const body = JSON.parse(settled) as PreviewRequest;
      return { ...(await client.call('dataflows.preview', { body, signal })), show: body.show };
    },
    enabled: !held && settled === typed,
    placeholderData: keepPreviousData,
    staleTime: 'static',
    gcTime: 0,
  });
  const found = new Map(Object.entries(query.data?.operators ?? {}));
  return {
    preview: query.data,
    of: (operator) => found.get(operator),
    error: query.error,
    current: settled === typed && !query.isFetching && !query.isPlaceholderData,
    refresh: () => void query.refetch(),
  };
}
