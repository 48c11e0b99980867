import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TopicUsage } from '../../contract/schemas/subjects.ts';
import { GroupLink } from '../groups/group-values.tsx';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { Empty } from '../shared/states.tsx';
import { Names } from '../shared/names.tsx';
import { JobLink } from '../topics/topic-users.tsx';

const strategies: Record<TopicUsage['strategy'], string> = {
  topic: 'named after the topic',
  'topic-record': 'named after the topic and the record',
  record: 'named after the record',
};

/** The topics that use a subject, and who would notice a change to it. */
export function UsageTable({ usage, system }: { usage: TopicUsage[]; system: string }): ReactNode {
  const jobs = (names: string[]): ReactNode => (
    <Names names={names}>{(name) => <JobLink name={name} />}</Names>
  );
  const columns: Column<TopicUsage>[] = [
    {
      header: 'Topic',
      cell: ({ topic, part, strategy, through }) => (
        <>
          <TopicLink {...{ topic, system }} />
          <Text size="xs" c="dimmed">
            its {part}s, {through ? `through a reference from ${through}` : strategies[strategy]}
          </Text>
        </>
      ),
    },
    { header: 'Written by', cell: (row) => jobs(row.writers) },
    { header: 'Read by', cell: (row) => jobs(row.readers) },
    {
      header: 'Consumer groups',
      cell: (row) => <Names names={row.groups}>{(group) => <GroupLink {...{ group, system }} />}</Names>,
    },
  ];
  return (
    <DataTable
      label="Topics that use it"
      columns={columns}
      rows={usage}
      rowKey={({ topic, part, through }) => `${topic} ${part} ${through}`}
      empty={
        <Empty title="No topic is known to use this subject">
          A topic shows here if the subject is named after it, or its newest records carry this schema.
        </Empty>
      }
    />
  );
}
