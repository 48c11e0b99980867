import {
  IconApi,
  IconArrowsExchange,
  IconChecklist,
  IconDatabase,
  IconFiles,
  IconStack2,
  IconTable,
  IconUsersGroup,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { LineageNode } from '../../contract/lineage.ts';
import { formatRate, sentenceCase } from '../shared/format.ts';
import { path } from '../shared/url-state.ts';
import { StatusBadge, type Tone } from '../shared/values.tsx';
import { within } from '../topics/system.tsx';
import { statusLabels } from '../topics/topic-values.tsx';

export const kinds: Record<LineageNode['kind'], { title: string; icon: Icon; section?: string }> = {
  job: { title: 'Job', icon: IconArrowsExchange, section: 'jobs' },
  task: { title: 'Task', icon: IconChecklist, section: 'tasks' },
  topic: { title: 'Topic', icon: IconStack2, section: 'topics' },
  group: { title: 'Consumer group', icon: IconUsersGroup, section: 'groups' },
  table: { title: 'Table', icon: IconTable },
  file: { title: 'Files', icon: IconFiles },
  database: { title: 'Database', icon: IconDatabase },
  api: { title: 'API', icon: IconApi },
};

const tones: Record<NonNullable<LineageNode['health']>, Tone> = {
  failed: 'red',
  warning: 'orange',
  unknown: 'yellow',
  ok: 'green',
  idle: 'gray',
};

export function NodeStatus({ node: { status, health } }: { node: LineageNode }): ReactNode {
  if (!status || !health) return null;
  const label = status === 'DEACTIVE' ? statusLabels[status] : sentenceCase(status);
  return <StatusBadge tone={tones[health]}>{label}</StatusBadge>;
}

/** The address of a node's own page, if it has one. */
export function pageOf({ kind, name, system, status }: LineageNode): string | undefined {
  const { section } = kinds[kind];
  if (!section || status === 'MISSING') return undefined;
  if (kind === 'job' || kind === 'task') return path(section, name);
  return system ? within(system, path(section, name)) : undefined;
}

/** What it is, and where. */
export function placeOf({ kind, system, location }: LineageNode): string {
  return [kinds[kind].title, system ?? (location !== 'file' && location)].filter(Boolean).join(' · ');
}

/** A task's rate is not current, and must not read as if it were. */
export function rateOf({ kind, rate }: LineageNode): string | null {
  return rate === null ? null : `${formatRate(rate)}${kind === 'task' ? ' last run' : ''}`;
}
