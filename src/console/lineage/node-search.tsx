import { Group, Select, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconFocus2 } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useApi } from '../shared/api.ts';
import { lineagePath } from './links.tsx';
import { placeOf } from './node-values.tsx';

/** Finds a node anywhere in the graph, and focuses on it. */
export function NodeSearch(): ReactNode {
  const navigate = useNavigate();
  const [text, setText] = useState('');
  const [q] = useDebouncedValue(text.trim().slice(0, 500), 150);
  const query = { q, limit: 12, sort: 'name' };
  const { data, error, isFetching } = useApi(
    'lineage.nodes',
    { query },
    { refresh: false, enabled: q !== '' },
  );
  const found = new Map((text && q ? data?.items : undefined)?.map((node) => [node.id, node]));
  return (
    <Select
      size="xs"
      w={300}
      searchable
      aria-label="Focus on"
      placeholder="Focus on a table, topic, job…"
      leftSection={<IconFocus2 size={14} />}
      rightSection={<></>}
      comboboxProps={{ width: 460, position: 'bottom-end' }}
      value={null}
      searchValue={text}
      onSearchChange={setText}
      data={[...found.values()].map(({ id, name }) => ({ value: id, label: name }))}
      filter={({ options }) => options}
      nothingFoundMessage={text && q && (error?.message ?? (isFetching ? 'Searching…' : 'Nothing matches'))}
      renderOption={({ option }) => (
        <Group justify="space-between" gap="xs" wrap="nowrap" w="100%">
          <span style={{ overflowWrap: 'anywhere' }}>{option.label}</span>
          <Text size="xs" c="dimmed" flex="none">
            {placeOf(found.get(option.value)!)}
          </Text>
        </Group>
      )}
      onChange={(id) => id && void navigate(lineagePath(id))}
    />
  );
}
