import { Button } from '@mantine/core';
import { IconActivity, IconPlus, IconRefresh } from '@tabler/icons-react';
import { useReducer, useState, type ReactNode } from 'react';
import type { TopicRecord } from '../../../contract/schemas/records.ts';
import type { Topic } from '../../../contract/topics/topic.ts';
import { Allowed } from '../../shared/allowed.tsx';
import { ViewButton } from '../../shared/filters.tsx';
import { useUrlState } from '../../shared/url-state.ts';
import { LiveRecords } from './live-records.tsx';
import { ProduceDialog } from './produce-dialog.tsx';
import { RecordDrawer } from './record-drawer.tsx';
import { RecordFilters, useRecordFilter, useRecordStart } from './record-filters.tsx';
import { RecordPages } from './record-pages.tsx';
import { positionOf } from './record-table.tsx';

export function RecordsTab({ topic: meta }: { topic: Topic }): ReactNode {
  const { topic, system, partitions } = meta;
  const [search, change] = useUrlState();
  const filter = { system, ...useRecordFilter() };
  const start = useRecordStart();
  const [round, restart] = useReducer((count: number) => count + 1, 0);
  const [producing, setProducing] = useState<{ like?: TopicRecord }>();
  const [opened, setOpened] = useState<TopicRecord>();

  const live = search.has('live');
  const position = /^\d+-\d+$/.exec(search.get('record') ?? '')?.[0];

  const open = (record: TopicRecord | undefined): void => {
    setOpened(record);
    change({ record: record && positionOf(record) });
  };
  const actions = (
    <>
      {!live && (
        <Button variant="default" leftSection={<IconRefresh size={14} />} onClick={restart}>
          Refresh
        </Button>
      )}
      <ViewButton active={live} onClick={() => change({ live: live ? null : 'true' })}>
        <IconActivity size={14} style={{ marginRight: 8 }} aria-hidden /> Follow live
      </ViewButton>
      <Allowed to="edit">
        <Button leftSection={<IconPlus size={14} />} onClick={() => setProducing({})}>
          Produce
        </Button>
      </Allowed>
    </>
  );
  return (
    <>
      <RecordFilters {...{ partitions, live, actions }} />
      {live ? (
        <LiveRecords
          key={JSON.stringify([round, filter])}
          topic={topic}
          query={filter}
          onOpen={open}
          onRetry={restart}
        />
      ) : (
        <RecordPages topic={topic} query={{ ...filter, ...start }} round={round} onOpen={open} />
      )}
      {position && !producing && (
        <RecordDrawer
          topic={meta}
          position={position}
          record={opened && positionOf(opened) === position ? opened : undefined}
          formats={{ keyFormat: filter.keyFormat, valueFormat: filter.valueFormat }}
          onCopy={(like) => {
            change({ record: null });
            setProducing({ like });
          }}
          onClose={() => open(undefined)}
        />
      )}
      {producing && (
        <ProduceDialog topic={meta} like={producing.like} onClose={() => setProducing(undefined)} />
      )}
    </>
  );
}
