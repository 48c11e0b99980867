import { Spoiler, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import type { DatasetRef } from '../../contract/history.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { lineagePath } from '../lineage/links.tsx';
import { path } from './url-state.ts';
import { Muted, TextLink, Unknown } from './values.tsx';

export function TopicLink({ topic, system }: { topic: string; system: string }): ReactNode {
  const search = system === DEFAULT_NAME ? '' : `?system=${encodeURIComponent(system)}`;
  return <TextLink to={path('topics', topic) + search}>{topic}</TextLink>;
}

/** What a job or a task reads or writes. A topic of a known cluster links to its page, and anything else to its lineage. */
export function Datasets({ list }: { list: Record<string, DatasetRef> }): ReactNode {
  const entries = Object.entries(list);
  if (entries.length === 0) return <Unknown reason="Neither the config nor the engine names any yet." />;
  return (
    <Spoiler maxHeight={110} showLabel={`Show all ${entries.length}`} hideLabel="Show fewer">
      <Stack gap={2} align="flex-start">
        {entries.map(([key, { namespace, name, system }]) =>
          namespace.startsWith('kafka:') && system ? (
            <TopicLink key={key} topic={name} system={system} />
          ) : (
            <span key={key}>
              <TextLink to={lineagePath(key)}>{name}</TextLink> <Muted>{namespace}</Muted>
            </span>
          ),
        )}
      </Stack>
    </Spoiler>
  );
}
