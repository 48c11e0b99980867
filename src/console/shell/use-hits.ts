import { useDebouncedValue } from '@mantine/hooks';
import { isOutage, useApi } from '../shared/api.ts';
import { path, useUrlState } from '../shared/url-state.ts';
import { navigation } from './navigation.ts';

export interface Hit {
  kind: string;
  label: string;
  to: string;
}

const itemsOf = <T>({ data }: { data?: { items: T[] } }): T[] => data?.items ?? [];

export function useHits(text: string): { hits: Hit[]; error: Error | null; searching: boolean } {
  const [q] = useDebouncedValue(text, 150);
  const system = useUrlState()[0].get('system') ?? undefined;
  const options = { refresh: false, enabled: q !== '' } as const;
  const [ofHeddle, ofKafka] = [{ query: { q, limit: 5 } }, { query: { q, limit: 5, system } }];
  const reads = [
    useApi('jobs.list', ofHeddle, options),
    useApi('pipelines.list', ofHeddle, options),
    useApi('tasks.list', ofHeddle, options),
    useApi('task-groups.list', ofHeddle, options),
    useApi('topics.list', ofKafka, options),
    useApi('subjects.fields', ofKafka, options),
    useApi('groups.list', ofKafka, options),
  ] as const;
  const [jobs, pipelines, tasks, taskGroups, topics, fields, groups] = reads;
  const suffix = system ? `?system=${encodeURIComponent(system)}` : '';
  const hits = [
    ...itemsOf(jobs).map(({ name }) => ({ kind: 'Job', label: name, to: path('jobs', name) })),
    ...itemsOf(pipelines).map(({ name }) => ({ kind: 'Pipeline', label: name, to: path('pipelines', name) })),
    ...itemsOf(tasks).map(({ name }) => ({ kind: 'Task', label: name, to: path('tasks', name) })),
    ...itemsOf(taskGroups).map(({ name }) => ({
      kind: 'Task group',
      label: name,
      to: path('task-groups', name),
    })),
    ...itemsOf(topics).map(({ topic }) => ({
      kind: 'Topic',
      label: topic,
      to: path('topics', topic) + suffix,
    })),
    ...itemsOf(fields).map(({ path: label, subject, topics: [topic] }) => ({
      kind: `Field of ${topic ?? subject}`,
      label,
      to: (topic ? path('topics', topic) : path('schemas', subject)) + suffix,
    })),
    ...itemsOf(groups).map(({ group }) => ({
      kind: 'Group',
      label: group,
      to: path('groups', group) + suffix,
    })),
    ...Object.values(navigation)
      .flat()
      .flatMap((page) => [page, ...(text ? (page.views ?? []) : [])])
      .map(({ label, to }) => ({ kind: 'Page', label, to })),
  ];
  return {
    // Answers to earlier text are still on show, and Enter must not open one that no longer matches.
    hits: hits.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase())),
    error: reads.map(({ error }) => error).find(isOutage) ?? null,
    searching: q !== text || reads.some(({ isFetching }) => isFetching),
  };
}
