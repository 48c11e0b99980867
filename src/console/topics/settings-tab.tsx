import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Topic, TopicSetting } from '../../contract/topics/topic.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Empty } from '../shared/states.tsx';
import { Muted, Unknown } from '../shared/values.tsx';
import { SettingsDialog } from './change-dialogs.tsx';
import { settingInWords } from './topic-values.tsx';

function Value({ name, value, reason }: { name: string; value: string | null; reason: string }): ReactNode {
  if (value === null) return <Unknown reason={reason} />;
  return (
    <Group gap="xs">
      <span className="code">{value}</span> <Muted>{settingInWords(name, value)}</Muted>
    </Group>
  );
}

const columns: Column<TopicSetting>[] = [
  { header: 'Setting', width: '34%', cell: ({ name }) => <span className="code">{name}</span> },
  { header: 'This topic', width: '33%', cell: (row) => <Value {...row} reason="Kafka hides this value." /> },
  {
    header: "The broker's default",
    cell: ({ name, inherited }) => <Value name={name} value={inherited} reason="Kafka does not say." />,
  },
];

export function SettingsTab({ topic }: { topic: Topic }): ReactNode {
  const empty = topic.settings ? (
    <Empty title="Every setting is the broker's default">
      Change one, such as retention.ms, to give this topic its own.
    </Empty>
  ) : (
    <Empty title="The settings are unknown">
      Kafka has not given them. Heddle's user needs DescribeConfigs on the topic.
    </Empty>
  );
  return (
    <>
      <Group justify="space-between">
        <Text c="dimmed">What is set on this topic itself. The rest follows the broker.</Text>
        {topic.topicStatus !== 'DELETED' && (
          <DialogButton needs="edit" label="Change settings" variant="default" icon={null}>
            {(close) => <SettingsDialog topic={topic} onClose={close} />}
          </DialogButton>
        )}
      </Group>
      <Panel flush>
        <DataTable
          label="Settings"
          columns={columns}
          rows={topic.settings ?? []}
          rowKey={({ name }) => name}
          empty={empty}
        />
      </Panel>
    </>
  );
}
