import { Group, NativeSelect, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { Plugin } from '../../contract/plugins.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { useApi } from '../shared/api.ts';
import { Empty, Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Muted, TextLink } from '../shared/values.tsx';

const headings = { source: ['Sources', 'write to Kafka'], sink: ['Sinks', 'read from Kafka'] };

function PluginCard({ engine, plugin }: { engine: string; plugin: Plugin }): ReactNode {
  return (
    <Link
      className="panel choice-card"
      to={`?${new URLSearchParams({ engine, plugin: plugin.class }).toString()}`}
    >
      <Group justify="space-between" wrap="nowrap" align="baseline">
        <Text fw={600}>{plugin.title}</Text>
        <Text size="xs" c="dimmed">
          {plugin.version}
        </Text>
      </Group>
      <Text size="xs" c="dimmed" truncate="start" title={plugin.class}>
        {plugin.class}
      </Text>
    </Link>
  );
}

function Plugins({ engine }: { engine: string }): ReactNode {
  const query = useApi('plugins.list', { params: { name: engine } }, { refresh: 30_000 });
  return (
    <Loaded query={query}>
      {({ items }) =>
        Object.entries(headings).map(([direction, [heading, meaning]]) => {
          const plugins = items
            .filter((plugin) => plugin.direction === direction)
            .toSorted((a, b) => a.title.localeCompare(b.title));
          return (
            <Stack key={direction} gap="xs">
              <Title order={2}>
                {heading} <Muted>{meaning}</Muted>
              </Title>
              {plugins.length === 0 && <Text c="dimmed">None is installed.</Text>}
              <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
                {plugins.map((plugin) => (
                  <PluginCard key={`${plugin.class} ${plugin.version}`} engine={engine} plugin={plugin} />
                ))}
              </SimpleGrid>
            </Stack>
          );
        })
      }
    </Loaded>
  );
}

export function PluginPicker(): ReactNode {
  const [search, change] = useUrlState();
  const query = useApi('engines.list', { query: { limit: MAX_LIMIT } }, { refresh: false });
  return (
    <Loaded query={query}>
      {({ items }) => {
        const names = items.filter(({ access }) => access === 'manage').map(({ name }) => name);
        const engine = [search.get('engine'), DEFAULT_NAME, ...names].find(
          (name) => name && names.includes(name),
        );
        if (!engine) {
          return (
            <Empty title="There is no engine that Heddle may write to">
              Add one under <TextLink to="/connections">systems and engines</TextLink>.
            </Empty>
          );
        }
        return (
          <>
            {names.length > 1 && (
              <NativeSelect
                label="Engine"
                w={260}
                data={names}
                value={engine}
                onChange={(event) => change({ engine: event.target.value })}
              />
            )}
            <Plugins engine={engine} />
          </>
        );
      }}
    </Loaded>
  );
}
