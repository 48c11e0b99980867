import { isDeepStrictEqual } from 'node:util';
import { MASK } from '../../contract/fields.ts';
import type { OffsetResult, Position } from '../../contract/jobs/offsets.ts';
import type { FieldError } from '../../contract/problem.ts';
import { invalid } from '../../platform/errors.ts';

export type OffsetChange = OffsetResult['changes'][number];

/** One partition that a sink reads. */
export interface SinkPartition {
  topic: string;
  partition: number;
  committed: number | null;
  start: number | null;
  end: number | null;
}

export function sinkPosition(
  { topic, partition }: Pick<SinkPartition, 'topic' | 'partition'>,
  offset: number | null,
): Position {
  return {
    partition: { kafka_topic: topic, kafka_partition: partition },
    offset: offset === null ? null : { kafka_offset: offset },
  };
}

/** `targets` gives the new offset of each partition that is to move. Without an offset a sink begins at the start. */
export function sinkChanges(targets: Map<SinkPartition, number | null>): OffsetChange[] {
  return [...targets].flatMap(([at, target]) => {
    if (target === at.committed) return [];
    const [from, to] = [at.committed ?? at.start, target ?? at.start];
    const { partition, offset } = sinkPosition(at, at.committed);
    return {
      partition,
      from: offset,
      to: sinkPosition(at, target).offset,
      records: from === null || to === null ? null : to - from,
    };
  });
}

/** Connect would take any offset, and the sink would then silently begin wherever its reset policy says. */
export function sinkTargets(
  partitions: SinkPartition[],
  wanted: Position[],
): Map<SinkPartition, number | null> {
  const byKey = new Map(partitions.map((at) => [`${at.topic}/${at.partition}`, at]));
  const targets = new Map<SinkPartition, number | null>();
  const errors: FieldError[] = [];
  for (const [index, { partition, offset }] of wanted.entries()) {
    const path = `/offsets/${index}`;
    const at = byKey.get(`${String(partition.kafka_topic)}/${String(partition.kafka_partition)}`);
    const target = offset && (/^\d+$/.test(String(offset.kafka_offset)) ? Number(offset.kafka_offset) : NaN);
    if (!at)
      errors.push({
        path: `${path}/partition`,
        message: 'must have the kafka_topic and kafka_partition of a partition that the job reads',
      });
    else if (targets.has(at)) errors.push({ path: `${path}/partition`, message: 'is given twice' });
    else if (target === null || (target >= (at.start ?? 0) && target <= (at.end ?? Infinity)))
      targets.set(at, target);
    else
      errors.push({
        path: `${path}/offset/kafka_offset`,
        message: `must be a whole number from ${at.start ?? 0} to ${at.end ?? 'the end'}`,
      });
  }
  if (errors.length > 0) throw invalid(errors);
  return targets;
}

/** A partition may be named as `show` shows it, with its secrets masked. */
export function sourceChanges(
  current: Position[],
  wanted: Position[],
  show: (partition: Position['partition']) => unknown,
): OffsetChange[] {
  const names = current.map((position) => ({ position, shown: show(position.partition) }));
  return wanted.flatMap(({ partition: given, offset: to }, index) => {
    const known = names.find(({ position, shown }) =>
      [position.partition, shown].some((name) => isDeepStrictEqual(name, given)),
    );
    const { partition = given, offset: from = null } = known?.position ?? {};
    if (JSON.stringify([partition, to]).includes(MASK)) {
      throw invalid([{ path: `/offsets/${index}`, message: 'holds a mask that stands for nothing stored' }]);
    }
    return isDeepStrictEqual(from, to) ? [] : { partition, from, to, records: null };
  });
}

export function summaryOf(changes: OffsetChange[]): string {
  if (changes.length === 0) return 'No offset moves.';
  const amount = (count: number, noun: string): string =>
    `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;
  const total = (sign: 1 | -1): number =>
    changes.reduce((sum, { records }) => sum + Math.max(0, sign * (records ?? 0)), 0);
  const effects = [
    total(-1) > 0 && `${amount(total(-1), 'offset')} to read again`,
    total(1) > 0 && `${amount(total(1), 'offset')} to skip`,
    changes.some(({ from }) => from === null) &&
      changes.every(({ records }) => records === null) &&
      'the job has no offset for some of them yet',
  ].filter(Boolean);
  return `${amount(changes.length, 'partition')} to move${effects.length > 0 ? `: ${effects.join(', ')}` : ''}.`;
}
