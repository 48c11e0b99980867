import { useDebouncedValue } from '@mantine/hooks';
import { useApi } from '../shared/api.ts';
import { path, useUrlState } from '../shared/url-state.ts';
import { navigation } from './navigation.ts';

export interface Hit {
  kind: string;
  label: string;
  to: string;
}

export function useHits(text: string): Hit[] {
  const [q] = useDebouncedValue(text, 150);
  const system = useUrlState()[0].get('system') ?? undefined;
  const options = { refresh: false, enabled: q !== '' } as const;
  const jobs = useApi('jobs.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const pipelines = useApi('pipelines.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const tasks = useApi('tasks.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const taskGroups = useApi('task-groups.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const topics = useApi('topics.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const groups = useApi('groups.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const fields = useApi('subjects.fields', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const suffix = system ? `?system=${encodeURIComponent(system)}` : '';
  const hits = [
    ...jobs.map(({ name }) => ({ kind: 'Job', label: name, to: path('jobs', name) })),
    ...pipelines.map(({ name }) => ({ kind: 'Pipeline', label: name, to: path('pipelines', name) })),
    ...tasks.map(({ name }) => ({ kind: 'Task', label: name, to: path('tasks', name) })),
    ...taskGroups.map(({ name }) => ({ kind: 'Task group', label: name, to: path('task-groups', name) })),
    ...topics.map(({ topic }) => ({ kind: 'Topic', label: topic, to: path('topics', topic) + suffix })),
    ...fields.map(({ path: label, subject, topics: [topic] }) => ({
      kind: `Field of ${topic ?? subject}`,
      label,
      to: (topic ? path('topics', topic) : path('schemas', subject)) + suffix,
    })),
    ...groups.map(({ group }) => ({ kind: 'Group', label: group, to: path('groups', group) + suffix })),
    ...Object.values(navigation)
      .flat()
      .flatMap((page) => [page, ...(text ? (page.views ?? []) : [])])
      .map(({ label, to }) => ({ kind: 'Page', label, to })),
  ];
  // Answers to earlier text are still on show, and Enter must not open one that no longer matches.
  return hits.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
}
