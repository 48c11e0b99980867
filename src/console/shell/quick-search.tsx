import { Box, Kbd, Modal, Text, TextInput, UnstyledButton } from '@mantine/core';
import { getHotkeyHandler, useDebouncedValue, useDisclosure, useHotkeys, useOs } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useId, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { useApi } from '../shared/api.ts';
import { path, useUrlState } from '../shared/url-state.ts';
import { navigation } from './navigation.ts';

const LABEL = 'Go to a job, task, topic, group or page';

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
  const pipelines = useApi('pipelines.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const tasks = useApi('tasks.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const taskGroups = useApi('task-groups.list', { query: { q, limit: 5 } }, options).data?.items ?? [];
  const topics = useApi('topics.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const groups = useApi('groups.list', { query: { q, limit: 5, system } }, options).data?.items ?? [];
  const suffix = system ? `?system=${encodeURIComponent(system)}` : '';
  const hits = [
    ...jobs.map(({ name }) => ({ kind: 'Job', label: name, to: path('jobs', name) })),
    ...pipelines.map(({ name }) => ({ kind: 'Pipeline', label: name, to: path('pipelines', name) })),
    ...tasks.map(({ name }) => ({ kind: 'Task', label: name, to: path('tasks', name) })),
    ...taskGroups.map(({ name }) => ({ kind: 'Task group', label: name, to: path('task-groups', name) })),
    ...topics.map(({ topic }) => ({ kind: 'Topic', label: topic, to: path('topics', topic) + suffix })),
    ...groups.map(({ group }) => ({ kind: 'Group', label: group, to: path('groups', group) + suffix })),
    ...Object.values(navigation)
      .flat()
      .flatMap((page) => [page, ...(text ? (page.views ?? []) : [])])
      .map(({ label, to }) => ({ kind: 'Page', label, to })),
  ];
  // Answers to earlier text are still on show, and Enter must not open one that no longer matches.
  return hits.filter(({ label }) => label.toLowerCase().includes(text.toLowerCase()));
}

function Finder({ onDone }: { onDone: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [cursor, setCursor] = useState(0);
  const hits = useHits(text.trim());
  const active = Math.min(cursor, hits.length - 1);
  const navigate = useNavigate();
  const id = useId();
  const go = (hit: Hit | undefined): void => {
    if (!hit) return;
    onDone();
    void navigate(hit.to);
  };
  const onKeyDown = getHotkeyHandler([
    ['ArrowDown', () => setCursor(active + 1)],
    ['ArrowUp', () => setCursor(Math.max(0, active - 1))],
    ['Enter', () => go(hits[active])],
  ]);
  return (
    <>
      <TextInput
        data-autofocus
        role="combobox"
        aria-label={LABEL}
        aria-expanded={hits.length > 0}
        aria-controls={id}
        aria-activedescendant={hits.length > 0 ? `${id}-${active}` : undefined}
        autoComplete="off"
        placeholder={LABEL}
        leftSection={<IconSearch size={16} />}
        value={text}
        onChange={(event) => {
          setText(event.target.value);
          setCursor(0);
        }}
        onKeyDown={onKeyDown}
      />
      <Box id={id} role="listbox" aria-label="Matches" mt="xs">
        {hits.map((hit, index) => (
          <div
            key={hit.to}
            id={`${id}-${index}`}
            className="nav-link"
            role="option"
            aria-selected={index === active}
            onClick={() => go(hit)}
          >
            <Text truncate>{hit.label}</Text>
            <Text size="xs" ml="auto">
              {hit.kind}
            </Text>
          </div>
        ))}
      </Box>
      {hits.length === 0 && (
        <Text role="status" c="dimmed" px="xs">
          Nothing matches.
        </Text>
      )}
    </>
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
