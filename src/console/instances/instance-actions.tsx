import { NativeSelect, Text } from '@mantine/core';
import { IconBan, IconFlag, IconRefresh } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { openStatuses, type TaskInstance } from '../../contract/batch/instance.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { formatTime, sentenceCase, wordOptions } from '../shared/format.ts';
import { TextField } from '../shared/forms/inputs.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';

const MARKS = ['SUCCEEDED', 'FAILED', 'SKIPPED'] as const;

const actions = {
  retry: {
    Icon: IconRefresh,
    applies: ({ status }: TaskInstance) => !['QUEUED', 'RUNNING', 'SUCCEEDED'].includes(status),
    effect: 'It runs again now, with the task as it is today and all its attempts anew.',
    done: 'Queued it again.',
  },
  cancel: {
    Icon: IconBan,
    applies: ({ status }: TaskInstance) => openStatuses.includes(status),
    effect:
      'Its load stops, unless it has begun to commit, and is not tried again. The instances that wait for it do not run.',
    done: 'Ordered it to stop.',
  },
  mark: {
    Icon: IconFlag,
    applies: ({ status }: TaskInstance) => status !== 'RUNNING',
    effect:
      'The instances that wait for it go by the new status. Nothing is loaded, and no watermark or window moves.',
    done: 'Marked it.',
  },
};
type Verb = keyof typeof actions;

function ActionDialog({
  verb,
  instance,
  onClose,
}: {
  verb: Verb;
  instance: TaskInstance;
  onClose: () => void;
}): ReactNode {
  const marks = MARKS.filter((mark) => mark !== instance.status);
  const [status, setStatus] = useState(marks[0]!);
  const [comment, setComment] = useState<string>();
  const act = useApiMutation(`task-instances.${verb}`, { done: actions[verb].done, onSuccess: onClose });
  return (
    <ConfirmDialog
      title={`${sentenceCase(verb)} ${instance.taskName} for ${formatTime(instance.logicalTime)}?`}
      confirmLabel={`${sentenceCase(verb)} the instance`}
      cancelLabel="Leave it"
      danger={verb === 'cancel'}
      mutation={act}
      onConfirm={() =>
        act.mutate({ params: { id: instance.id }, body: { comment, ...(verb === 'mark' && { status }) } })
      }
      onClose={onClose}
    >
      <Text>{actions[verb].effect}</Text>
      {verb === 'mark' && (
        <NativeSelect
          label="New status"
          data={wordOptions(marks)}
          value={status}
          onChange={({ target }) => setStatus(target.value as typeof status)}
        />
      )}
      <TextField
        label="Comment"
        description="Why, for whoever looks later."
        data-autofocus
        value={comment}
        onChange={setComment}
      />
    </ConfirmDialog>
  );
}

export function InstanceActions({ instance }: { instance: TaskInstance }): ReactNode {
  return (Object.keys(actions) as Verb[]).map((verb) => {
    const { Icon, applies } = actions[verb];
    return (
      <DialogButton
        needs="operate"
        key={verb}
        variant="default"
        label={sentenceCase(verb)}
        icon={<Icon size={14} />}
        disabled={!applies(instance)}
      >
        {(close) => <ActionDialog verb={verb} instance={instance} onClose={close} />}
      </DialogButton>
    );
  });
}
