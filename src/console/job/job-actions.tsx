import { Button } from '@mantine/core';
import {
  IconPencil,
  IconPlayerPause,
  IconPlayerPlay,
  IconPlayerStop,
  IconRefresh,
} from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import type { JobAction } from '../../contract/jobs/index.ts';
import { jobKind, type Job } from '../../contract/jobs/job.ts';
import { transformTypes } from '../../contract/transforms.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { sentenceCase } from '../shared/format.ts';
import { MoreMenu } from '../shared/resource-actions.tsx';
import { DeleteResourceDialog } from '../shared/resource-dialog.tsx';
import { path } from '../shared/url-state.ts';
import { Muted } from '../shared/values.tsx';
import { SlotWarning } from './slot.tsx';

const icons = { pause: IconPlayerPause, resume: IconPlayerPlay, stop: IconPlayerStop, restart: IconRefresh };

interface ActionProps {
  job: Job;
  action: JobAction;
  onlyFailed?: true;
}

/** One that leaves a replication slot unread asks first. */
function Action({ job: { name, slot }, action, onlyFailed }: ActionProps): ReactNode {
  const [asking, setAsking] = useState(false);
  const order = useApiMutation(`jobs.${action}`, {
    done: `Ordered ${name} to ${action}.`,
    onSuccess: () => setAsking(false),
    notifyError: !asking,
  });
  const send = (): void => order.mutate({ params: { name }, ...(onlyFailed && { query: { onlyFailed } }) });
  const warns = slot?.warning && (action === 'pause' || action === 'stop');
  const Icon = icons[action];
  return (
    <Allowed to="operate">
      <Button
        variant="default"
        leftSection={<Icon size={14} />}
        loading={order.isPending}
        onClick={warns ? () => setAsking(true) : send}
      >
        {onlyFailed ? 'Restart failed tasks' : sentenceCase(action)}
      </Button>
      {asking && (
        <ConfirmDialog
          title={`${sentenceCase(action)} job ${name}?`}
          confirmLabel={sentenceCase(action)}
          mutation={order}
          onConfirm={send}
          onClose={() => setAsking(false)}
        >
          <SlotWarning slot={slot} />
        </ConfirmDialog>
      )}
    </Allowed>
  );
}

/** Offers only what the engine's `access` lets Heddle do. */
export function JobActions({ job }: { job: Job }): ReactNode {
  const access =
    useApi('engines.get', { params: { name: job.engine } }, { refresh: false }).data?.access ?? 'manage';
  const [deleting, setDeleting] = useState(false);
  const navigate = useNavigate();
  if (access === 'observe') return <Muted>Heddle only observes the engine {job.engine}.</Muted>;
  if (job.connectorType === transformTypes.other && job.status !== 'LOST')
    return <Muted>Heddle only observes a Flink job that it did not submit.</Muted>;
  const restart = job.desiredState !== 'STOPPED' && (
    <>
      {job.status === 'DEGRADED' && <Action job={job} action="restart" onlyFailed />}
      <Action job={job} action="restart" />
    </>
  );
  if (job.ownedBy) return restart;
  if (access === 'operate') {
    return (
      <>
        <Muted>Heddle may only restart jobs on the engine {job.engine}.</Muted>
        {restart}
      </>
    );
  }
  return (
    <>
      <Action job={job} action={job.desiredState === 'RUNNING' ? 'pause' : 'resume'} />
      {restart}
      {job.desiredState !== 'STOPPED' && <Action job={job} action="stop" />}
      <Allowed to="edit">
        <Button component={Link} to={path('jobs', job.name, 'edit')} leftSection={<IconPencil size={14} />}>
          Edit
        </Button>
        <MoreMenu onDelete={() => setDeleting(true)} />
      </Allowed>
      {deleting && (
        <DeleteResourceDialog
          kind={jobKind}
          name={job.name}
          onClose={() => setDeleting(false)}
          onDeleted={() => void navigate('/jobs')}
          notice={<SlotWarning slot={job.slot} />}
        >
          {job.connectorCategory === 'connect' ? 'The connector is' : 'The job and its saved state are'}{' '}
          removed from the engine {job.engine}. Its topics and its history stay.
        </DeleteResourceDialog>
      )}
    </>
  );
}
