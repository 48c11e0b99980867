import { Button, Text } from '@mantine/core';
import { IconPencil, IconPlayerPause, IconPlayerPlay } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { pipelineKind, type Pipeline } from '../../contract/pipelines/pipeline.ts';
import { SlotWarning } from '../job/slot.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { plural } from '../shared/format.ts';
import { DialogButton, MoreMenu } from '../shared/resource-actions.tsx';
import { DeleteResourceDialog } from '../shared/resource-dialog.tsx';
import { path } from '../shared/url-state.ts';
import { useSlot } from './use-slot.ts';

function PauseDialog({ pipeline, onClose }: { pipeline: Pipeline; onClose: () => void }): ReactNode {
  const { name, source, target, slot } = pipeline;
  const pause = useApiMutation('pipelines.pause', { done: `Ordered ${name} to pause.`, onSuccess: onClose });
  return (
    <ConfirmDialog
      title={`Pause pipeline ${name}?`}
      confirmLabel="Pause"
      mutation={pause}
      onConfirm={() => pause.mutate({ params: { name } })}
      onClose={onClose}
    >
      <Text>
        Nothing is written to {target.system} until it is resumed. It then catches up from the log of{' '}
        {source.system}
        {slot === null ? ', so resume it before that log expires.' : ', which is kept for it meanwhile.'}
      </Text>
      <SlotWarning slot={useSlot(pipeline)} />
    </ConfirmDialog>
  );
}

export function PipelineActions({ pipeline }: { pipeline: Pipeline }): ReactNode {
  const { name, desiredState, jobs, slot, source, target } = pipeline;
  const [deleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  const resume = useApiMutation('pipelines.resume', {
    done: `Ordered ${name} to resume.`,
    notifyError: true,
  });
  return (
    <>
      {desiredState === 'RUNNING' ? (
        <DialogButton needs="operate" label="Pause" variant="default" icon={<IconPlayerPause size={14} />}>
          {(close) => <PauseDialog pipeline={pipeline} onClose={close} />}
        </DialogButton>
      ) : (
        <Allowed to="operate">
          <Button
            variant="default"
            leftSection={<IconPlayerPlay size={14} />}
            loading={resume.isPending}
            onClick={() => resume.mutate({ params: { name } })}
          >
            Resume
          </Button>
        </Allowed>
      )}
      <Allowed to="edit">
        <Button component={Link} to={path('pipelines', name, 'edit')} leftSection={<IconPencil size={14} />}>
          Edit
        </Button>
      </Allowed>
      <MoreMenu onDelete={() => setDeleting(true)} />
      {deleting && (
        <DeleteResourceDialog
          kind={pipelineKind}
          name={name}
          onClose={() => setDeleting(false)}
          onDeleted={() => void navigate('/pipelines')}
        >
          This removes its {plural(jobs.length, 'job')}
          {slot && `, its replication slot in ${source.system}`} and its topics, with any changes and rejected
          rows that wait there. The tables in {target.system} stay as they are, and so does its history.
        </DeleteResourceDialog>
      )}
    </>
  );
}
