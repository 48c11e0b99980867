import type { ReactNode } from 'react';
import type { Topic, TopicStatus } from '../../contract/topics/topic.ts';
import { formatBytes, formatCount, formatDuration, formatRate } from '../shared/format.ts';
import { Ago, Explained, Muted, Quantity, StatusBadge, type Tone } from '../shared/values.tsx';

type Of = { of: Topic };

export const statusLabels: Record<TopicStatus, string> = {
  ACTIVE: 'Active',
  DEACTIVE: 'Unused',
  DELETED: 'Deleted',
};
const tones: Record<TopicStatus, Tone> = { ACTIVE: 'green', DEACTIVE: 'gray', DELETED: 'red' };

export const UNUSED_MEANING = 'No write for 7 days or ever, no running job and no live consumer.';

export function TopicStatusBadge({ of }: Of): ReactNode {
  return <StatusBadge tone={tones[of.topicStatus]}>{statusLabels[of.topicStatus]}</StatusBadge>;
}

/** Draws nothing while every partition is well. */
export function PartitionTrouble({
  of,
}: {
  of: Record<`${'offline' | 'underReplicated'}Partitions`, number | null>;
}): ReactNode {
  if (of.offlinePartitions)
    return <StatusBadge tone="red">{formatCount(of.offlinePartitions)} offline</StatusBadge>;
  if (!of.underReplicatedPartitions) return null;
  return (
    <StatusBadge tone="orange">{formatCount(of.underReplicatedPartitions)} under-replicated</StatusBadge>
  );
}

export function Records({ of }: Of): ReactNode {
  const bound = !of.recordsExact && (of.recordsReason ?? 'This is an upper bound.');
  return <Quantity value={of.records} estimate={bound} sign="≤" unknownReason={of.recordsReason} />;
}

export function Volume({ of }: Of): ReactNode {
  return <Quantity value={of.volumeBytes} format={formatBytes} unknownReason={of.volumeReason} />;
}

export function WriteRate({ of }: Of): ReactNode {
  if (of.writeRate === 0) return <Muted>0/s</Muted>;
  return (
    <Quantity
      value={of.writeRate}
      format={formatRate}
      unknownReason="It takes two recent readings to tell."
    />
  );
}

export function TopicLag({ of }: Of): ReactNode {
  if (of.consumers.length > 0)
    return <Quantity value={of.lag} unknownReason="No group has a commit that can be read." />;
  return (
    <Muted>
      <span title="No consumer group reads it">–</span>
    </Muted>
  );
}

export function LastWrite({ of }: Of): ReactNode {
  if (of.dataUpdateDate !== null || of.records !== 0) return <Ago time={of.dataUpdateDate} />;
  return <Muted>none seen</Muted>;
}

export function Created({ of }: Of): ReactNode {
  if (of.topicCreateDateExact) return <Ago time={of.topicCreateDate} />;
  return (
    <Explained reason="Kafka does not store when a topic was made, and this one was there before Heddle saw it.">
      first seen <Ago time={of.topicCreateDate} />
    </Explained>
  );
}

/** What a setting's number means, such as "7 d" for a retention.ms of 604800000. */
export function settingInWords(name: string, value: string | null): string | undefined {
  if (value === null || !/^-?\d+$/.test(value)) return undefined;
  const number = Number(value);
  const unlimited = number < 0 || number > Number.MAX_SAFE_INTEGER;
  if (number === -2 && name.startsWith('local.retention.')) return 'as the whole retention';
  if (name.endsWith('.ms')) {
    return unlimited ? 'for ever' : number < 1000 ? `${number} ms` : formatDuration(number / 1000);
  }
  if (name.endsWith('.bytes')) return unlimited ? 'no limit' : formatBytes(number);
  return undefined;
}
