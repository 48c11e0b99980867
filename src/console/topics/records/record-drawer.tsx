import { Button, CopyButton, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RecordQuery, TopicRecord } from '../../../contract/schemas/records.ts';
import type { Topic } from '../../../contract/topics/topic.ts';
import { SubjectLink } from '../../schemas/subject-values.tsx';
import { useApi } from '../../shared/api.ts';
import { Facts } from '../../shared/page.tsx';
import { SideDrawer } from '../../shared/side-drawer.tsx';
import { Empty, Loaded } from '../../shared/states.tsx';
import { Ago, Muted } from '../../shared/values.tsx';
import { RecordContentView } from '../../shared/record-content.tsx';
import { positionOf, recordTime } from './record-table.tsx';

function SchemaOfId({ id, system }: { id: number; system: string }): ReactNode {
  const query = useApi(
    'subjects.schema',
    { params: { id: String(id) }, query: { system } },
    { refresh: false },
  );
  const registered = query.data?.versions[0];
  return registered && <SubjectLink {...registered} system={system} />;
}

interface DetailsProps {
  system: string;
  onCopy: (record: TopicRecord) => void;
}

function Details({ record, system, onCopy }: DetailsProps & { record: TopicRecord }): ReactNode {
  const { keyInfo, valueInfo, timestamp } = record;
  return (
    <Stack>
      <Facts
        items={{
          Time: (
            <>
              {recordTime(record)}{' '}
              {timestamp && (
                <Muted>
                  <Ago time={timestamp} />
                </Muted>
              )}
            </>
          ),
        }}
      />
      <RecordContentView record={record} schemaLink={(id) => <SchemaOfId {...{ id, system }} />} />
      <Group gap="xs">
        <CopyButton value={location.href}>
          {({ copied, copy }) => (
            <Button variant="default" onClick={copy}>
              {copied ? 'Copied' : 'Copy link'}
            </Button>
          )}
        </CopyButton>
        {!keyInfo.truncated && !valueInfo.truncated && (
          <Button variant="default" onClick={() => onCopy(record)}>
            Produce a copy
          </Button>
        )}
      </Group>
    </Stack>
  );
}

interface RecordDrawerProps extends Pick<DetailsProps, 'onCopy'> {
  topic: Topic;
  /** As `positionOf` gives it. */
  position: string;
  /** The record, if it is at hand. Otherwise it is read, as for a link that someone was sent. */
  record: TopicRecord | undefined;
  formats: Pick<RecordQuery, 'keyFormat' | 'valueFormat'>;
  onClose: () => void;
}

export function RecordDrawer({
  topic: { topic, system },
  position,
  record,
  formats,
  onCopy,
  onClose,
}: RecordDrawerProps): ReactNode {
  const [partition, offset] = position.split('-').map(Number);
  const query = useApi(
    'records.list',
    { params: { topic }, query: { system, partition, offset, limit: 1, ...formats } },
    { refresh: false, enabled: !record },
  );
  const show = (found: TopicRecord | undefined): ReactNode =>
    found && positionOf(found) === position ? (
      <Details record={found} {...{ system, onCopy }} />
    ) : (
      <Empty title="No record is at this offset">Retention or compaction may have removed it.</Empty>
    );
  return (
    <SideDrawer title={`Offset ${offset} of partition ${partition}`} onClose={onClose}>
      {record ? (
        show(record)
      ) : (
        <Loaded query={query}>
          {({ items, failures }) =>
            failures[0] ? (
              <Empty title="The partition cannot be read">{failures[0].error}</Empty>
            ) : (
              show(items[0])
            )
          }
        </Loaded>
      )}
    </SideDrawer>
  );
}
