import { Button, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { groupProgresses, type GroupProgress, type GroupSummary } from '../../contract/topics/group.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { FilterPill, useUrlChoice, ViewButton } from '../shared/filters.tsx';
import { sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Quantity } from '../shared/values.tsx';
import { Names } from '../shared/names.tsx';
import { StaleFigures } from '../topics/observed.tsx';
import { SystemPage, useSystem } from '../topics/system.tsx';
import { GroupLink, lagColumns, ProgressBadge, stateInWords } from './group-values.tsx';

const columns: Column<GroupSummary>[] = [
  {
    header: 'Group',
    sort: 'group',
    width: '26%',
    cell: (row) => (
      <Text inherit fw={550} miw={160} component="div">
        <GroupLink {...row} />
      </Text>
    ),
  },
  { header: 'Progress', sort: 'progress', cell: (row) => <ProgressBadge progress={row.progress} /> },
  {
    header: 'Topics',
    width: '26%',
    cell: ({ topics, system }) => (
      <Names names={topics} limit={1}>
        {(topic) => <TopicLink {...{ topic, system }} />}
      </Names>
    ),
  },
  { header: 'State', sort: 'state', cell: (row) => stateInWords(row.state) },
  {
    header: 'Members',
    sort: 'members',
    numeric: true,
    cell: (row) => <Quantity value={row.members} unknownReason={row.error} />,
  },
  ...lagColumns,
];

function useGroupFilter(): { system: string; topic?: string; progress?: GroupProgress } {
  const [search] = useUrlState();
  return {
    system: useSystem(),
    topic: search.get('topic') ?? undefined,
    progress: useUrlChoice('progress', groupProgresses),
  };
}

function View({ progress }: { progress?: GroupProgress }): ReactNode {
  const [, change] = useUrlState();
  const filter = useGroupFilter();
  const query = { ...filter, q: useListQuery().q, progress, limit: 1 };
  const total = useApi('groups.list', { query }, { refresh: 15_000 }).data?.total;
  return (
    <ViewButton
      active={filter.progress === progress}
      count={total}
      alarming={progress === 'STALLED'}
      onClick={() => change({ progress })}
    >
      {progress ? sentenceCase(progress) : 'All'}
    </ViewButton>
  );
}

function GroupList(): ReactNode {
  const state = useListQuery('progress');
  const filter = useGroupFilter();
  const query = useApi('groups.list', { query: { ...state, ...filter } });
  const toolbar = (
    <>
      <FilterPill name="topic" label="Topic" />
      <Button.Group ml="auto" aria-label="Progress">
        {([undefined, 'STALLED', 'FALLING_BEHIND', 'STOPPED'] as const).map((progress) => (
          <View key={progress ?? ''} progress={progress} />
        ))}
      </Button.Group>
    </>
  );
  const empty = (
    <Empty title="No consumer groups yet">
      A group appears once a consumer joins it or commits an offset.
    </Empty>
  );
  return (
    <>
      <StaleFigures observedDate={query.data?.items[0]?.observedDate} />
      <List
        label="Groups"
        {...{ state, query, columns, toolbar, empty }}
        rowKey={({ group }) => group}
        filterKeys={['topic', 'progress']}
      />
    </>
  );
}

export function GroupsPage(): ReactNode {
  return (
    <SystemPage
      title="Consumer groups"
      description="Who reads, how far behind, and whether it is getting better."
    >
      {(system) => <GroupList key={system.name} />}
    </SystemPage>
  );
}
