import { Alert, Button, Group, Text } from '@mantine/core';
import { useInfiniteQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RecordPage, RecordQuery, TopicRecord } from '../../../contract/schemas/records.ts';
import { useClient } from '../../shared/api.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { Empty, Loaded } from '../../shared/states.tsx';
import { Ago } from '../../shared/values.tsx';
import { RecordTable } from './record-table.tsx';

const PAGE_SIZE = 50;

export interface RecordViewProps {
  topic: string;
  query: RecordQuery;
  onOpen: (record: TopicRecord) => void;
}

function NoRecords({ query, more }: { query: RecordQuery; more: boolean }): ReactNode {
  if (more) return <Empty title="No match so far">A search reads a bounded amount at a time.</Empty>;
  if (query.q ?? query.where?.length)
    return <Empty title="No record matches">Loosen the search or the conditions.</Empty>;
  if (query.from === undefined)
    return <Empty title="No records from there on">Start at an earlier offset or time.</Empty>;
  return (
    <Empty title={`This ${query.partition === undefined ? 'topic' : 'partition'} holds no records`}>
      Write one, or watch for new ones as they come.
    </Empty>
  );
}

/** Reads once for each `round`, and a page further on request: records do not move under the reader. */
export function RecordPages({ topic, query, round, onOpen }: RecordViewProps & { round: number }): ReactNode {
  const client = useClient();
  const read = useInfiniteQuery({
    queryKey: ['records', topic, query, round],
    queryFn: ({ pageParam: cursor, signal }) =>
      client.call('records.list', {
        params: { topic },
        query: { ...query, cursor, limit: PAGE_SIZE },
        signal,
      }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next,
    refetchOnWindowFocus: false,
    refetchOnReconnect: false,
    gcTime: 0,
  });
  const filtered = Boolean(query.q ?? query.where?.length);
  return (
    <Loaded query={read as UseQueryResult<{ pages: RecordPage[] }>}>
      {({ pages }) => {
        const records = pages.flatMap(({ items }) => items);
        const scanned = pages.reduce((sum, page) => sum + page.scanned, 0);
        const failures = new Map(
          pages.flatMap((page) => page.failures).map((one) => [one.partition, one.error]),
        );
        const empty =
          failures.size > 0 ? (
            <Empty title="No records could be read" />
          ) : (
            <NoRecords query={query} more={read.hasNextPage} />
          );
        return (
          <>
            {failures.size > 0 && (
              <Alert color="yellow" py={6} role="note">
                Not read: partition {[...failures.keys()].join(', ')}.{' '}
                {[...new Set(failures.values())].join(' ')}
              </Alert>
            )}
            <RecordTable {...{ records, onOpen, empty }} />
            <Group justify="space-between">
              <Text size="xs" c="dimmed">
                <span role="status">
                  {plural(records.length, 'record')}
                  {filtered && ` of ${formatCount(scanned)} searched`}
                </span>
                , read <Ago time={read.dataUpdatedAt} />
              </Text>
              {read.hasNextPage && (
                <Button
                  variant="default"
                  loading={read.isFetchingNextPage}
                  onClick={() => void read.fetchNextPage()}
                >
                  {filtered ? 'Search further' : 'Load more'}
                </Button>
              )}
            </Group>
          </>
        );
      }}
    </Loaded>
  );
}
