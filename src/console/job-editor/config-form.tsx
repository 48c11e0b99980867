import { Button, Checkbox, CloseButton, Divider, Group, Stack, Text, TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import type { ConfigField } from '../../contract/plugins.ts';
import { sentenceCase } from '../shared/format.ts';
import { withKey } from '../shared/json-schema.ts';
import { useKept, useKeptFlag } from '../shared/url-state.ts';
import { ConfigInput } from './config-input.tsx';
import { NAME_KEY } from './config-keys.ts';

interface ConfigFormProps {
  fields: ConfigField[];
  config: ConnectorConfig;
  example: ConnectorConfig;
  errors: Map<string, string>;
  onChange: (config: ConnectorConfig) => void;
}

function Section({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Stack role="group" aria-label={title} gap="sm">
      <Divider label={title} labelPosition="left" color="var(--heddle-line)" fw={600} />
      {children}
    </Stack>
  );
}

function AddKey({ onAdd }: { onAdd: (key: string) => void }): ReactNode {
  const [key, setKey] = useState('');
  const add = (): void => {
    if (key.trim()) onAdd(key.trim());
    setKey('');
  };
  return (
    <Group gap="xs">
      <TextInput
        size="xs"
        w={300}
        aria-label="Another key"
        placeholder="Such as producer.override.linger.ms"
        value={key}
        onChange={(event) => setKey(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          event.preventDefault();
          add();
        }}
      />
      <Button variant="default" onClick={add}>
        Add the key
      </Button>
    </Group>
  );
}

/** A view of the config, which stays the only state: a key that the form does not show is never touched. */
export function ConfigForm({ fields, config, example, errors, onChange }: ConfigFormProps): ReactNode {
  const [search, setSearch] = useKept('setting');
  const [showAll, setShowAll] = useKeptFlag('all');
  // A key stays on show once it has been, so that emptying its box or mending its error does not hide it.
  const [pinned, setPinned] = useState<ReadonlySet<string>>(new Set());
  const needed = [...Object.keys(config), ...errors.keys()].filter((key) => !pinned.has(key));
  if (needed.length > 0) setPinned(new Set([...pinned, ...needed]));

  const matches = (...texts: string[]): boolean =>
    texts.join(' ').toLowerCase().includes(search.trim().toLowerCase());
  const declared = new Map(fields.map((field) => [field.name, field]));
  const shown = [...declared.values()].filter(({ name, documentation, visible }) => {
    if (name === NAME_KEY) return false;
    if (search.trim()) return matches(name, documentation);
    return pinned.has(name) || name in example || (visible && showAll);
  });
  const groupOf = ({ group }: ConfigField): string =>
    (group?.length && group === group.toUpperCase() ? sentenceCase(group) : group) || 'Connector';
  const others = Object.keys(config).filter((key) => !declared.has(key) && matches(key));
  const set = (key: string, value: string | undefined): void => onChange(withKey(config, key, value));
  const valueProps = (name: string): Pick<Parameters<typeof ConfigInput>[0], 'name' | 'value' | 'error'> => ({
    name,
    value: config[name],
    error: errors.get(name),
  });
  return (
    <Stack gap="md">
      <Group>
        <TextInput
          type="search"
          size="xs"
          w={300}
          aria-label="Find a setting"
          placeholder={`Find among ${declared.size} settings`}
          leftSection={<IconSearch size={14} />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
        />
        <Checkbox label="Show all" checked={showAll} onChange={(event) => setShowAll(event.target.checked)} />
      </Group>
      {[...new Set(shown.map(groupOf))].map((group) => (
        <Section key={group} title={group}>
          {shown
            .filter((field) => groupOf(field) === group)
            .map((field) => (
              <ConfigInput
                key={field.name}
                {...valueProps(field.name)}
                field={field}
                example={example[field.name]}
                onChange={(value) => set(field.name, value)}
              />
            ))}
        </Section>
      ))}
      <Section title="Other keys">
        <Text size="xs" c="dimmed">
          Keys that the plugin does not declare are sent to the engine as they are.
        </Text>
        {others.map((key) => (
          <ConfigInput
            key={key}
            {...valueProps(key)}
            action={
              <CloseButton size="sm" aria-label={`Remove ${key}`} onClick={() => set(key, undefined)} />
            }
            onChange={(value) => set(key, value ?? '')}
          />
        ))}
        <AddKey
          onAdd={(key) => {
            setSearch('');
            if (declared.has(key)) setPinned(new Set([...pinned, key]));
            else if (!Object.hasOwn(config, key)) set(key, '');
          }}
        />
      </Section>
    </Stack>
  );
}
