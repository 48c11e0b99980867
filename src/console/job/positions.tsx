import type { ReactNode } from 'react';
import type { Position } from '../../contract/jobs/offsets.ts';
import { formatValue } from '../shared/format.ts';
import { Muted, Quantity } from '../shared/values.tsx';

const describe = (fields: Record<string, unknown>): string =>
  Object.entries(fields)
    .map(([key, value]) => `${key}: ${formatValue(value)}`)
    .join('\n');

/** A sink's partition is a topic and a number. A source's has fields of its own. */
export function partitionLabel(partition: Position['partition']): string {
  return 'kafka_topic' in partition
    ? `${formatValue(partition.kafka_topic)}, partition ${formatValue(partition.kafka_partition)}`
    : describe(partition);
}

export const positionKey = ({ partition }: Pick<Position, 'partition'>): string => JSON.stringify(partition);

export const partitionColumn = {
  header: 'Partition',
  cell: ({ partition }: Pick<Position, 'partition'>): ReactNode => (
    <span className="code">{partitionLabel(partition)}</span>
  ),
};

export function Offset({ offset }: Pick<Position, 'offset'>): ReactNode {
  if (offset === null) return <Muted>none</Muted>;
  if (typeof offset.kafka_offset === 'number') return <Quantity value={offset.kafka_offset} />;
  return <span className="code">{describe(offset)}</span>;
}
