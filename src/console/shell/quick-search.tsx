import { Box, Kbd, Modal, Text, TextInput, UnstyledButton } from '@mantine/core';
import { getHotkeyHandler, useDisclosure, useHotkeys, useOs } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useId, useState, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { ProblemAlert } from '../shared/states.tsx';
import { useHits, type Hit } from './use-hits.ts';

const LABEL = 'Go to a job, task, topic, schema field, group or page';

function Finder({ onDone }: { onDone: () => void }): ReactNode {
  const [text, setText] = useState('');
  const [cursor, setCursor] = useState(0);
  const { hits, error, searching } = useHits(text.trim());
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
            key={`${hit.kind} ${hit.label} ${hit.to}`}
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
      <ProblemAlert error={error} />
      {hits.length === 0 && !error && (
        <Text role="status" c="dimmed" px="xs">
          {searching ? 'Searching…' : 'Nothing matches.'}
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
