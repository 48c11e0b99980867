import { NativeSelect, SimpleGrid, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Alert, Subject } from '../../contract/alerts/alert.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatDuration, formatTime, sentenceCase } from '../shared/format.ts';

const durations = [1800, 3600, 14_400, 86_400, 604_800, 2_592_000];

type Matchers = Subject & { rule?: string };
const offered: (keyof Matchers)[] = [
  'rule',
  'job',
  'task',
  'group',
  'topic',
  'pipeline',
  'zone',
  'engine',
  'system',
];

/** With an alert, it starts as a silence of that alert alone. */
export function SilenceDialog({ alert, onClose }: { alert?: Alert; onClose: () => void }): ReactNode {
  const [initial] = useState<Matchers>(alert ? { rule: alert.rule, ...alert.subject } : {});
  const [matchers, setMatchers] = useState(initial);
  const [seconds, setSeconds] = useState(3600);
  const [start, setStart] = useState('');
  const [comment, setComment] = useState('');
  const create = useApiMutation('silences.create', {
    done: ({ endDate }) => `Silenced until ${formatTime(endDate)}.`,
    onSuccess: onClose,
  });
  const given = Object.entries(matchers).filter(([, value]) => value.trim());
  const { rule, ...subject } = Object.fromEntries(given) as Matchers;
  const body = {
    rule,
    subject,
    seconds,
    comment: comment.trim() || undefined,
    startDate: new Date(start).toJSON() ?? undefined,
  };
  return (
    <ConfirmDialog
      size="lg"
      title={alert ? 'Silence this alert' : 'New silence'}
      confirmLabel="Silence"
      disabled={given.length === 0}
      mutation={create}
      onConfirm={() => create.mutate({ body })}
      onClose={onClose}
    >
      <Text c="dimmed">
        It covers the alerts that match every field that is filled in; <code>*</code> stands for any text.
        They stay listed, and one that still fires is sent when the silence ends.
      </Text>
      <SimpleGrid cols={2} spacing="sm">
        {(alert ? (Object.keys(initial) as typeof offered) : offered).map((key) => (
          <TextInput
            key={key}
            label={sentenceCase(key)}
            placeholder="Any"
            value={matchers[key] ?? ''}
            onChange={(event) => setMatchers({ ...matchers, [key]: event.target.value })}
          />
        ))}
      </SimpleGrid>
      <SimpleGrid cols={2} spacing="sm">
        <NativeSelect
          label="Lasts"
          data={durations.map((value) => ({ value: String(value), label: formatDuration(value) }))}
          value={seconds}
          onChange={(event) => setSeconds(Number(event.target.value))}
        />
        {!alert && (
          <TextInput
            type="datetime-local"
            label="Starts, if not now"
            value={start}
            onChange={(event) => setStart(event.target.value)}
          />
        )}
      </SimpleGrid>
      <TextInput
        label="Comment"
        placeholder="Why"
        data-autofocus={alert && true}
        value={comment}
        onChange={(event) => setComment(event.target.value)}
      />
    </ConfirmDialog>
  );
}
