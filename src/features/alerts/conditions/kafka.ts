import type { Snapshot } from '../../catalog/index.ts';
import { selector } from '../patterns.ts';
import { CLEAR, count, duration, UNKNOWN, type ConditionOf, type Reading, type Verdict } from './reading.ts';

/** One group on one topic. */
export interface Consumption {
  group: string;
  topic: string;
  members: number | null;
  lag: number | null;
  lagSeconds: number | null;
  waitingSince: number | null;
}

export interface TopicActivity {
  topic: string;
  seenAt: number;
  lastWriteAt: number | null;
  partitions: { error: string | null }[];
}

export function consumerLag(
  { group, topic, lag, lagSeconds }: Consumption,
  { aboveRecords, aboveSeconds }: ConditionOf<'consumer-lag'>,
): Verdict {
  if (lag === null) return UNKNOWN;
  const behind = `Group ${group} is ${count(lag)} record${lag === 1 ? '' : 's'} behind on ${topic}`;
  const summary =
    lagSeconds === null ? `${behind}.` : `${behind}; the oldest has waited ${duration(lagSeconds)}.`;
  if (lag > (aboveRecords ?? Infinity)) return { is: 'holds', summary, value: lag };
  if (aboveSeconds === undefined) return CLEAR;
  if (lagSeconds === null) return UNKNOWN;
  return lagSeconds > aboveSeconds ? { is: 'holds', summary, value: lag } : CLEAR;
}

export function consumerStalled(
  { group, topic, members, lag, waitingSince }: Consumption,
  { seconds, includeEmpty }: ConditionOf<'consumer-stalled'>,
  now: number,
): Verdict {
  if (lag === null) return UNKNOWN;
  const waited = waitingSince === null ? 0 : (now - waitingSince) / 1000;
  if (lag === 0 || waited < seconds) return CLEAR;
  const summary = `Group ${group} has committed nothing on a partition of ${topic} for ${duration(waited)}, with a lag of ${count(lag)}.`;
  // A stuck consumer is soon thrown out of its group, and that is no recovery.
  return { is: includeEmpty || members ? 'holds' : 'lingers', summary, value: lag };
}

export function topicSilent(
  { topic, seenAt, lastWriteAt, partitions }: TopicActivity,
  { seconds }: ConditionOf<'topic-silent'>,
  now: number,
): Verdict {
  const quiet = (now - (lastWriteAt ?? seenAt)) / 1000;
  if (quiet < seconds) return CLEAR;
  if (partitions.some(({ error }) => error !== null)) return UNKNOWN;
  const time = `${lastWriteAt === null ? 'at least ' : ''}${duration(quiet)}`;
  return { is: 'holds', summary: `Nothing has been written to ${topic} for ${time}.` };
}

/** Times are counted to the sweep, not to the clock, so that a late sweep makes nothing look idle. */
export function readCluster(
  { system, topics, groups, time }: Snapshot,
  condition: ConditionOf<'consumer-lag' | 'consumer-stalled' | 'topic-silent'>,
): Reading[] {
  const watchesTopic = selector(condition.topics);
  if (condition.type === 'topic-silent') {
    return [...topics.values()]
      .filter(({ topic }) => watchesTopic(topic))
      .map((activity) => ({
        subject: { topic: activity.topic, system },
        verdict: topicSilent(activity, condition, time),
      }));
  }
  const watchesGroup = selector(condition.groups);
  const readings: Reading[] = [];
  for (const { group, members, topics: consumed } of groups.values()) {
    if (!watchesGroup(group)) continue;
    for (const [topic, { lag, lagSeconds, waitingSince }] of consumed) {
      if (!watchesTopic(topic)) continue;
      const consumption = { group, topic, members, lag, lagSeconds, waitingSince };
      const verdict =
        condition.type === 'consumer-lag'
          ? consumerLag(consumption, condition)
          : consumerStalled(consumption, condition, time);
      readings.push({ subject: { group, topic, system }, verdict });
    }
  }
  return readings;
}
