import { Alert, Checkbox, Group, List, ScrollArea, SegmentedControl, Text, TextInput } from '@mantine/core';
import { notifications } from '@mantine/notifications';
import { useState, type ReactNode } from 'react';
import { jobActions, type BulkOutcome, type JobAction } from '../../contract/jobs/index.ts';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { plural, sentenceCase, wordOptions } from '../shared/format.ts';
import { ProblemAlert } from '../shared/states.tsx';
import { usePreview } from '../shared/use-preview.ts';
import { StatusSelect, type JobFilter } from './job-filters.tsx';

export interface BulkChoice extends JobFilter {
  action: JobAction;
  /** Given when the jobs were ticked in the list; otherwise the dialog chooses by label and status. */
  names?: string[];
}

function Outcomes({ items }: { items: BulkOutcome[] }): ReactNode {
  return (
    <ScrollArea.Autosize mah={240} className="panel" viewportProps={{ tabIndex: 0 }}>
      <List size="sm" p="xs" listStyleType="none" aria-label="Chosen jobs">
        {items.map(({ name, error, warning }) => (
          <List.Item key={name}>
            {name}{' '}
            <Text span c="red">
              {error}
            </Text>
            {warning && <Text c="dimmed">{warning}</Text>}
          </List.Item>
        ))}
      </List>
    </ScrollArea.Autosize>
  );
}

interface BulkDialogProps {
  initial: BulkChoice;
  onDone: () => void;
  onClose: () => void;
}

/** Acts on exactly the jobs that its preview lists, even if others come to match meanwhile. */
export function BulkDialog({ initial, onDone, onClose }: BulkDialogProps): ReactNode {
  const [choice, setChoice] = useState(initial);
  const [onlyFailed, setOnlyFailed] = useState(false);
  const chosen = Boolean(choice.names ?? choice.label ?? choice.status ?? choice.engine);
  const preview = usePreview('jobs.bulk', chosen ? { body: { ...choice, dryRun: true } } : undefined);
  const listed = preview.data?.items ?? [];
  const names = preview.current ? listed.map(({ name }) => name) : [];
  const { action } = choice;
  const act = useApiMutation('jobs.bulk', {
    onSuccess: ({ items }) => {
      const accepted = items.filter(({ error }) => error === null).length;
      if (accepted > 0) notifications.show({ message: `Ordered ${plural(accepted, 'job')} to ${action}.` });
      if (accepted === items.length) onDone();
    },
  });
  const refused = act.data?.items.filter(({ error }) => error !== null) ?? [];
  const change = (changes: Partial<BulkChoice>): void => {
    act.reset();
    setChoice({ ...choice, ...changes });
  };
  return (
    <ConfirmDialog
      size="lg"
      title="Act on many jobs"
      confirmLabel={`${sentenceCase(action)} ${names.length > 0 ? plural(names.length, 'job') : 'jobs'}`}
      cancelLabel={act.isSuccess ? 'Close' : undefined}
      disabled={names.length === 0 || act.isSuccess}
      mutation={act}
      onConfirm={() => act.mutate({ body: { action, names, ...(action === 'restart' && { onlyFailed }) } })}
      onClose={onClose}
    >
      <Group>
        <SegmentedControl<JobAction>
          aria-label="Action"
          data={wordOptions(jobActions)}
          value={action}
          onChange={(next) => change({ action: next })}
        />
        {action === 'restart' && (
          <Checkbox
            label="Only the tasks that failed"
            checked={onlyFailed}
            onChange={(event) => setOnlyFailed(event.target.checked)}
          />
        )}
      </Group>
      {!choice.names && (
        <Group grow align="flex-start">
          <TextInput
            label="Labels"
            placeholder="team=data,critical"
            data-autofocus
            value={choice.label ?? ''}
            onChange={(event) => change({ label: event.target.value || undefined })}
          />
          <StatusSelect
            value={choice.status}
            onChange={(status) => change({ status: status.length > 0 ? status : undefined })}
          />
        </Group>
      )}
      {choice.engine && <Text c="dimmed">Only the jobs of the engine {choice.engine}.</Text>}
      {refused.length > 0 ? (
        <>
          <Alert color="red" py="xs">{`The action was refused for ${plural(refused.length, 'job')}.`}</Alert>
          <Outcomes items={refused} />
        </>
      ) : listed.length > 0 ? (
        <Outcomes items={listed} />
      ) : (
        <Text c="dimmed">
          {preview.current ? 'No job matches.' : 'The chosen jobs are listed here before anything is done.'}
        </Text>
      )}
      <ProblemAlert error={preview.error} />
    </ConfirmDialog>
  );
}
