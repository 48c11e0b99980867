import { Button, CopyButton, Group, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { RecordQuery, TopicRecord } from '../../../contract/schemas/records.ts';
import type { Topic } from '../../../contract/topics/topic.ts';
import { SubjectLink } from '../../schemas/subject-values.tsx';
import { Allowed } from '../../shared/allowed.tsx';
import { useApi } from '../../shared/api.ts';
import { Facts } from '../../shared/page.tsx';
import { SideDrawer } from '../../shared/side-drawer.tsx';
import { Empty, Loaded } from '../../shared/states.tsx';
import { Ago, Muted } from '../../shared/values.tsx';
import { RecordContentView } from '../../shared/record-content.tsx';
import { positionOf, recordTime } from './record-table.tsx';

/** Equal schemas share one id across subjects, so the topic's own subject is preferred. */
function SchemaOfId({ id, system, topic }: { id: number; system: string; topic: string }): ReactNode {
  const once = { refresh: false } as const;
  const schema = useApi('subjects.schema', { params: { id: String(id) }, query: { system } }, once).data;
  const own = useApi('subjects.list', { query: { system, topic } }, once).data;
  if (!schema || !own) return null;
  const subjects = new Set(own.items.map(({ subject }) => subject));
  const registered = schema.versions.find(({ subject }) => subjects.has(subject)) ?? schema.versions[0];
  return registered && <SubjectLink {...registered} system={system} />;
}

interface DetailsProps {
  topic: string;
  system: string;
  onCopy: (record: TopicRecord) => void;
}

function Details({ record, system, topic, onCopy }: DetailsProps & { record: TopicRecord }): ReactNode {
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
      <RecordContentView record={record} schemaLink={(id) => <SchemaOfId {...{ id, system, topic }} />} />
      <Group gap="xs">
        <CopyButton value={location.href}>
          {({ copied, copy }) => (
            <Button variant="default" onClick={copy}>
              {copied ? 'Copied' : 'Copy link'}
            </Button>
          )}
        </CopyButton>
        {!keyInfo.truncated && !valueInfo.truncated && (
          <Allowed to="edit">
            <Button variant="default" onClick={() => onCopy(record)}>
              Produce a copy
            </Button>
          </Allowed>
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
      <Details record={found} {...{ system, topic, onCopy }} />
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
