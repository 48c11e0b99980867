import { mapInSlices } from '../../platform/slices.ts';
import type { Sample, Values } from '../samples/index.ts';
import type { TopicDocument } from './documents.ts';
import type { GroupLag } from './lag.ts';
import { same } from '../../platform/same.ts';
import type { Snapshot } from './snapshot.ts';
import { recordsOf, volumeOf, writtenTo } from './totals.ts';

export const topicSeries = (topicId: string): string => `topic/${topicId}`;
export const groupSeries = (groupId: string): string => `group/${groupId}`;

function topicValues(topic: TopicDocument, lag: number | null): Values {
  return { volumeBytes: volumeOf(topic), records: recordsOf(topic), written: writtenTo(topic), lag };
}

function groupValues({ lag, document }: GroupLag): Values {
  return { lag, consumed: document.consumed };
}

/** A sample for each topic and group whose charted values differ between the two. */
export async function changedSamples(before: Snapshot, after: Snapshot): Promise<Sample[]> {
  const time = new Date(after.time);
  const samples: Sample[] = [];
  await mapInSlices(after.topics, ([name, topic]) => {
    const [earlier, lagBefore, lag] = [before.topics.get(name), before.lagOf(name), after.lagOf(name)];
    if (earlier === topic && lagBefore === lag) return;
    const values = topicValues(topic, lag);
    if (earlier?.id === topic.id && same(values, topicValues(earlier, lagBefore))) return;
    samples.push({ series: topicSeries(topic.id), time, values });
  });
  for (const [name, group] of after.groups) {
    const [earlier, values] = [before.groups.get(name), groupValues(group)];
    if (earlier && same(values, groupValues(earlier))) continue;
    samples.push({ series: groupSeries(group.document.id), time, values });
  }
  return samples;
}

/** Marks the series that changed while nobody watched as unknown from then on, or all of the change would fall in one step. */
export function gapSamples(changed: Sample[], before: Snapshot): Sample[] {
  const known = new Set([
    ...[...before.topics.values()].map(({ id }) => topicSeries(id)),
    ...[...before.groupDocuments.values()].map(({ id }) => groupSeries(id)),
  ]);
  const time = new Date(before.time + 1);
  return changed
    .filter(({ series }) => known.has(series))
    .map(({ series }) => ({ series, time, values: {} }));
}
