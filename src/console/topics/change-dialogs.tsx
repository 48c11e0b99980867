import { Alert, NumberInput, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { pointer } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import type { Topic, TopicChange, TopicSetting } from '../../contract/topics/topic.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { plural } from '../shared/format.ts';
import { fromPairs, type Pair } from '../shared/forms/pairs-field.tsx';
import { NotesFields, SettingsField, type Notes } from './topic-fields.tsx';
import { settingInWords } from './topic-values.tsx';

export interface TopicDialogProps {
  topic: Topic;
  onClose: () => void;
}

interface ChangeDialogProps extends TopicDialogProps {
  title: string;
  confirmLabel: string;
  /** Undefined while there is nothing to send. */
  change: TopicChange | undefined;
  children: ReactNode;
}

function ChangeDialog({ topic: { topic, system }, change, ...dialog }: ChangeDialogProps): ReactNode {
  const update = useApiMutation('topics.update', {
    done: `Saved topic ${topic}.`,
    onSuccess: dialog.onClose,
  });
  return (
    <ConfirmDialog
      size="lg"
      disabled={!change}
      mutation={update}
      onConfirm={() => change && update.mutate({ params: { topic }, query: { system }, body: change })}
      {...dialog}
    />
  );
}

export function DescribeDialog(props: TopicDialogProps): ReactNode {
  const [edits, setEdits] = useState<Notes>();
  return (
    <ChangeDialog {...props} title={`Describe ${props.topic.topic}`} confirmLabel="Save" change={edits}>
      <NotesFields stored={props.topic} edits={edits ?? {}} onChange={setEdits} />
    </ChangeDialog>
  );
}

export function AddPartitionsDialog(props: TopicDialogProps): ReactNode {
  const { topic, partitions: current } = props.topic;
  const [partitions, setPartitions] = useState<number | string>(current + 1);
  const added = Number(partitions) - current;
  return (
    <ChangeDialog
      {...props}
      title={`Add partitions to ${topic}`}
      confirmLabel={added > 0 ? `Add ${plural(added, 'partition')}` : 'Add partitions'}
      change={added > 0 ? { partitions: Number(partitions) } : undefined}
    >
      <NumberInput
        label="Partitions in all"
        description={`It has ${current} now.`}
        data-autofocus
        hideControls
        allowDecimal={false}
        error={partitions !== '' && added < 0 && 'Kafka cannot remove partitions.'}
        value={partitions}
        onChange={setPartitions}
      />
      <Alert color="yellow" py="xs" role="note">
        This cannot be undone. A key may go to another partition from now on, so its old and new records can
        be read out of order.
      </Alert>
    </ChangeDialog>
  );
}

/** Only what was edited, so that a setting that someone else changes meanwhile stays. Null removes one. */
function settingEdits(before: TopicSetting[], pairs: Pair[]): Record<string, string | null> {
  const after = new Map(Object.entries(fromPairs(pairs)));
  const removed = before.filter(({ name }) => !after.has(name)).map(({ name }): Pair => [name, null]);
  const edited = [...after].filter(
    ([name, value]) => value !== before.find((one) => one.name === name)?.value,
  );
  return Object.fromEntries([...removed, ...edited]);
}

function changeOf(name: string, to: string | null, before: TopicSetting | undefined): Change {
  const show = (value: string | null | undefined): string => {
    const words = settingInWords(name, value ?? null);
    return words ? `${value} (${words})` : (value ?? 'unknown');
  };
  return {
    op: before ? 'replace' : 'add',
    path: pointer([name]),
    from: show(before?.value),
    to: to === null ? `the broker's: ${show(before?.inherited)}` : show(to),
  };
}

export function SettingsDialog(props: TopicDialogProps): ReactNode {
  const [before] = useState(props.topic.settings ?? []);
  const [pairs, setPairs] = useState<Pair[]>(
    before.length > 0 ? before.map(({ name, value }) => [name, value]) : [['', '']],
  );
  const settings = settingEdits(before, pairs);
  const changes = Object.entries(settings).map(([name, to]) =>
    changeOf(
      name,
      to,
      before.find((one) => one.name === name),
    ),
  );
  return (
    <ChangeDialog
      {...props}
      title={`Change the settings of ${props.topic.topic}`}
      confirmLabel="Apply"
      change={changes.length > 0 ? { settings } : undefined}
    >
      <Text c="dimmed">
        Remove a setting to return to the broker's. A shorter retention deletes records for good.
      </Text>
      <SettingsField pairs={pairs} onChange={setPairs} />
      {changes.length > 0 && <DiffView changes={changes} />}
    </ChangeDialog>
  );
}
