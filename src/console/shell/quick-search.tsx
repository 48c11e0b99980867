import { Combobox, Group, Kbd, Modal, Text, TextInput, UnstyledButton, useCombobox } from '@mantine/core';
import { useDebouncedValue, useDisclosure, useHotkeys, useOs } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useEffect, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useApi } from '../shared/api.ts';
import { path, useUrlState } from '../shared/url-state.ts';
import { navigation } from './navigation.ts';

const LABEL = 'Go to a job, topic, group or page';

interface Hit {
  kind: string;
  label: string;
  to: string;
}

function useHits(text: string): Hit[] {
  const [q] = useDebouncedValue(text, 150);
  const system = useUrlState()[0].get('system') ?? undefined;
  const options = { refresh: false, enabled: q !== '' } as const;
  const jobs = useApi('jobs.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const topics = useApi('topics.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const groups = useApi('groups.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const suffix = system ? `?system=${encodeURIComponent(system)}` : '';
  const hits = [
    ...jobs.map(({ name }) => ({ kind: 'Job', label: name, to: path('jobs', name) })),
    ...topics.map(({ topic }) => ({ kind: 'Topic', label: topic, to: path('topics', topic) + suffix })),
    ...groups.map(({ group }) => ({ kind: 'Group', label: group, to: path('groups', group) + suffix })),
    ...Object.values(navigation).flatMap((pages) =>
      pages.map(({ label, to }) => ({ kind: 'Page', label, to })),
    ),
  ];
  // Answers to earlier text are still on show, and Enter must not open one that no longer matches.
  return hits.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
}

function Finder({ onDone }: { onDone: () => void }): ReactNode {
  const [text, setText] = useState('');
  const hits = useHits(text.trim());
  const store = useCombobox({ opened: true });
  const navigate = useNavigate();
  const { selectFirstOption } = store;
  const listed = hits.map(({ to }) => to).join();
  useEffect(() => void selectFirstOption(), [listed, selectFirstOption]);
  return (
    <Combobox
      store={store}
      onOptionSubmit={(to) => {
        onDone();
        void navigate(to);
      }}
    >
      <Combobox.EventsTarget withExpandedAttribute>
        <TextInput
          data-autofocus
          aria-label={LABEL}
          placeholder={LABEL}
          leftSection={<IconSearch size={16} />}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => event.key === 'Escape' && onDone()}
        />
      </Combobox.EventsTarget>
      <Combobox.Options mt="xs" aria-label="Matches">
        {hits.map(({ kind, label, to }) => (
          <Combobox.Option key={to} value={to}>
            <Group justify="space-between" wrap="nowrap">
              <Text truncate>{label}</Text>
              <Text size="xs">{kind}</Text>
            </Group>
          </Combobox.Option>
        ))}
      </Combobox.Options>
      {hits.length === 0 && <Combobox.Empty role="status">Nothing matches.</Combobox.Empty>}
    </Combobox>
  );
}

export function QuickSearch(): ReactNode {
  const [opened, { open, close }] = useDisclosure();
  const modifier = useOs() === 'macos' ? '⌘' : 'Ctrl';
  useHotkeys([['mod+K', open]], []);
  return (
    <>
      <UnstyledButton className="nav-link panel" mt="xs" fz="sm" fw={400} onClick={open}>
        <IconSearch size={15} aria-hidden />
        Go to…
        <Kbd size="xs" ml="auto">
          {modifier} K
        </Kbd>
      </UnstyledButton>
      <Modal.Root
        opened={opened}
        onClose={close}
        size="lg"
        padding="xs"
        yOffset="14vh"
        transitionProps={{ duration: 0 }}
      >
        <Modal.Overlay backgroundOpacity={0.4} />
        <Modal.Content aria-label="Go to">
          <Modal.Body>
            <Finder onDone={close} />
          </Modal.Body>
        </Modal.Content>
      </Modal.Root>
    </>
  );
}
