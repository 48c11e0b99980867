import { Group, NativeSelect, SimpleGrid, Stack, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { MAX_LIMIT } from '../../contract/list.ts';
import type { Plugin } from '../../contract/plugins.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { transformTypes } from '../../contract/transforms.ts';
import { useApi } from '../shared/api.ts';
import { Empty, Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Muted, TextLink } from '../shared/values.tsx';

const headings = { source: ['Sources', 'write to Kafka'], sink: ['Sinks', 'read from Kafka'] };

function PluginCard({
  engine,
  plugin,
}: {
  engine: string;
  plugin: Pick<Plugin, 'class' | 'title' | 'version'> & { note?: string };
}): ReactNode {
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
      <Text size="xs" c="dimmed" truncate={plugin.note ? undefined : 'start'} title={plugin.class}>
        {plugin.note ?? plugin.class}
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

const transforms = [
  {
    class: transformTypes.sql,
    title: 'SQL',
    note: 'One SELECT over topics, with your own functions if you like',
  },
  { class: transformTypes.jar, title: 'Program', note: 'A whole Flink program from a jar' },
];

function Transforms({ engine }: { engine: string }): ReactNode {
  return (
    <Stack gap="xs">
      <Title order={2}>
        Transforms <Muted>run on {engine}, from topic to topic</Muted>
      </Title>
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }} spacing="sm">
        {transforms.map((transform) => (
          <PluginCard key={transform.class} engine={engine} plugin={{ ...transform, version: '' }} />
        ))}
      </SimpleGrid>
    </Stack>
  );
}

export function PluginPicker(): ReactNode {
  const [search, change] = useUrlState();
  const query = useApi('engines.list', { query: { limit: MAX_LIMIT } }, { refresh: false });
  return (
    <Loaded query={query}>
      {({ items }) => {
        const managed = (kind: string): string[] =>
          items.filter(({ access, type }) => access === 'manage' && type === kind).map(({ name }) => name);
        const [names, flinks] = [managed('connect'), managed('flink')];
        const engine = [search.get('engine'), DEFAULT_NAME, ...names].find(
          (name) => name && names.includes(name),
        );
        if (!engine && flinks.length === 0) {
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
                value={engine ?? undefined}
                onChange={(event) => change({ engine: event.target.value })}
              />
            )}
            {engine && <Plugins engine={engine} />}
            {flinks.map((name) => (
              <Transforms key={name} engine={name} />
            ))}
          </>
        );
      }}
    </Loaded>
  );
}
