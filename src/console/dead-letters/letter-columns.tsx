import { Anchor, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { DeadLetter, LetterStatus } from '../../contract/dead-letters/letter.ts';
import type { Column } from '../shared/data-table.tsx';
import { sentenceCase } from '../shared/format.ts';
import { payloadText } from '../shared/payload.ts';
import { Ago, StatusBadge, type Tone } from '../shared/values.tsx';

const tones: Record<LetterStatus, Tone> = { OPEN: 'orange', REPLAYED: 'green', DISMISSED: 'gray' };

export function LetterStatusBadge({ status }: { status: LetterStatus }): ReactNode {
  return <StatusBadge tone={tones[status]}>{sentenceCase(status)}</StatusBadge>;
}

export function originOf({
  id,
  topic,
  partition,
  offset,
}: Pick<DeadLetter, 'id' | 'topic' | 'partition' | 'offset'>): string {
  return topic === null ? id : `${topic}/${partition} @ ${offset}`;
}

export function letterColumns(onOpen: (id: string) => void): Column<DeadLetter>[] {
  return [
    {
      header: 'Origin',
      sort: 'offset',
      width: 1,
      cell: (letter) => (
        <Anchor component="button" type="button" className="numeric" onClick={() => onOpen(letter.id)}>
          {originOf(letter)}
        </Anchor>
      ),
    },
    {
      header: 'Value and reason',
      cell: ({ value, valueInfo, reason }) => (
        <div style={{ contain: 'inline-size', minWidth: 240 }}>
          <Text size="xs" ff="monospace" truncate>
            {payloadText(value, valueInfo).slice(0, 400)}
          </Text>
          <Text size="xs" c="dimmed" truncate title={reason}>
            {reason}
          </Text>
        </div>
      ),
    },
    { header: 'Record time', width: 1, cell: ({ timestamp }) => <Ago time={timestamp} /> },
    { header: 'Status', width: 1, cell: ({ status }) => <LetterStatusBadge status={status} /> },
  ];
}
