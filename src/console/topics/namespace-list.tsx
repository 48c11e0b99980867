import { Box, Stack, Text, UnstyledButton } from '@mantine/core';
import type { ReactNode } from 'react';
import { useApi } from '../shared/api.ts';
import { formatBytes, formatCount, plural } from '../shared/format.ts';
import { UrlInput } from '../shared/list.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { useSystem } from './system.tsx';

const SHOWN = 20;

/** The namespace that the URL asks for, as the API takes it: empty text is "in none". */
export function useNamespaceFilter(): string | undefined {
  const [search] = useUrlState();
  return search.has('noNamespace') ? '' : (search.get('namespace') ?? undefined);
}

interface EntryProps {
  namespace: string | undefined;
  label: string;
  count?: number;
  title?: string;
}

function Entry({ namespace, label, count, title }: EntryProps): ReactNode {
  const [, change] = useUrlState();
  const current = useNamespaceFilter() === namespace;
  return (
    <UnstyledButton
      className="nav-link namespace"
      title={title}
      aria-current={current || undefined}
      onClick={() => change({ namespace, noNamespace: namespace === '' ? 'true' : null })}
    >
      <Text span inherit truncate flex={1}>
        {label}
      </Text>
      {count !== undefined && (
        <Text span size="xs" className="numeric">
          {formatCount(count)}
        </Text>
      )}
    </UnstyledButton>
  );
}

/** Narrows the list of topics to a namespace. */
export function NamespaceList({ internal }: { internal: boolean }): ReactNode {
  const system = useSystem();
  const chosen = useNamespaceFilter();
  const q = useUrlState()[0].get('findNamespace') ?? undefined;
  const query = { system, internal, q, sort: 'namespace', limit: SHOWN };
  const { items = [], total = 0 } = useApi('topics.namespaces', { query }, { refresh: 15_000 }).data ?? {};
  const ordered = items.toSorted((a, b) => Number(a.namespace === null) - Number(b.namespace === null));
  return (
    <Stack component="nav" aria-label="Namespaces" gap={1} className="namespaces">
      {(q || total > SHOWN) && (
        <Box mb={6}>
          <UrlInput name="findNamespace" label="Find a namespace" width="100%" />
        </Box>
      )}
      <Entry namespace={undefined} label="All namespaces" />
      {chosen && !items.some(({ namespace }) => namespace === chosen) && (
        <Entry namespace={chosen} label={chosen} />
      )}
      {ordered.map(({ namespace, topics, unusedTopics, volumeBytes }) => (
        <Entry
          key={namespace ?? ''}
          namespace={namespace ?? ''}
          label={namespace ?? 'No namespace'}
          count={topics}
          title={[
            namespace,
            plural(topics, 'topic'),
            `${unusedTopics} unused`,
            volumeBytes !== null && formatBytes(volumeBytes),
          ]
            .filter(Boolean)
            .join(' · ')}
        />
      ))}
      {total > SHOWN && (
        <Text size="xs" c="dimmed" px="xs" pt={4}>
          and {formatCount(total - SHOWN)} more
        </Text>
      )}
    </Stack>
  );
}
