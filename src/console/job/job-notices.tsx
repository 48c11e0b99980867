import { Alert, Button, Group, Stack, Text } from '@mantine/core';
import { IconAlertCircle, IconArrowsDiff, IconInfoCircle } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { Drift, Job } from '../../contract/jobs/job.ts';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { SetAsideDialog } from '../dead-letters/set-aside-dialog.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, TextLink } from '../shared/values.tsx';

const remedies = {
  changed: {
    revert: 'The engine gets the config and state of the spec again. The change made there is lost.',
    adopt: 'What the engine has now becomes the next revision of the spec.',
  },
  deleted: {
    revert: 'The connector is created again from the spec.',
    adopt: 'The job is deleted from Heddle too. Its history stays.',
  },
};
const titles = { revert: 'Revert to the spec', adopt: 'Adopt the change' };

interface DriftProps {
  name: string;
  drift: Drift;
}

function RemedyDialog({
  name,
  drift,
  remedy,
  onClose,
}: DriftProps & { remedy: 'revert' | 'adopt'; onClose: () => void }): ReactNode {
  const apply = useApiMutation(`jobs.${remedy}Drift`, { onSuccess: onClose });
  return (
    <ConfirmDialog
      title={`${titles[remedy]}?`}
      confirmLabel={titles[remedy]}
      danger={drift.kind === 'deleted' && remedy === 'adopt'}
      mutation={apply}
      onConfirm={() => apply.mutate({ params: { name } })}
      onClose={onClose}
    >
      <Text>{remedies[drift.kind][remedy]}</Text>
    </ConfirmDialog>
  );
}

function DriftNotice({ name, drift }: DriftProps): ReactNode {
  const [remedy, setRemedy] = useState<'revert' | 'adopt'>();
  return (
    <Alert
      color="yellow"
      icon={<IconArrowsDiff size={18} />}
      title={`The connector was ${drift.kind} on the engine, not through Heddle`}
    >
      <Stack gap="xs">
        <Text>
          First seen <Ago time={drift.since} />.
          {drift.changes.length > 0 && ' From the spec (−) to the engine (+):'}
        </Text>
        {drift.changes.length > 0 && <DiffView changes={drift.changes} />}
        <Group gap="xs">
          {(['revert', 'adopt'] as const).map((one) => (
            <Allowed key={one} to={one === 'adopt' ? 'edit' : 'operate'}>
              <Button variant="default" onClick={() => setRemedy(one)}>
                {titles[one]}
              </Button>
            </Allowed>
          ))}
        </Group>
      </Stack>
      {remedy && (
        <RemedyDialog name={name} drift={drift} remedy={remedy} onClose={() => setRemedy(undefined)} />
      )}
    </Alert>
  );
}

/** What needs a person's attention, on every tab. */
export function JobNotices({ job }: { job: Job }): ReactNode {
  const [settingAside, setSettingAside] = useState(false);
  const taskFailed = job.tasks.some(({ state }) => state === 'FAILED');
  return (
    <>
      {job.ownedBy?.kind === 'Pipeline' && (
        <Alert color="gray" py="xs" role="note" icon={<IconInfoCircle size={18} />}>
          This job belongs to the pipeline{' '}
          <TextLink to={path('pipelines', job.ownedBy.name)} underline="always">
            {job.ownedBy.name}
          </TextLink>
          , and is changed or deleted only with it.
        </Alert>
      )}
      {job.status === 'UNKNOWN' && (
        <Alert color="gray" py="xs" icon={<IconInfoCircle size={18} />}>
          The job may still be running. Its tasks and counts are as last seen: <Ago time={job.lastSeen} />.
        </Alert>
      )}
      {job.status === 'LOST' && !job.drift && (
        <Alert color="gray" py="xs" icon={<IconInfoCircle size={18} />}>
          The connector is gone from the engine. Delete the job if that was meant; its history stays.
        </Alert>
      )}
      {job.error && (
        <Alert color="red" py="sm" icon={<IconAlertCircle size={18} />}>
          <Group justify="space-between" gap="sm">
            <Stack gap={2} flex="1 1 20rem">
              <Text fw={600} c="red">
                Root cause
              </Text>
              <div className="code">{job.error}</div>
            </Stack>
            {job.direction === 'sink' && taskFailed && (
              <Allowed to="operate">
                <Button variant="default" onClick={() => setSettingAside(true)}>
                  Set a rejected row aside
                </Button>
              </Allowed>
            )}
          </Group>
        </Alert>
      )}
      {job.notice && (
        <Alert color="blue" py="xs" icon={<IconInfoCircle size={18} />}>
          {job.notice}
        </Alert>
      )}
      {settingAside && <SetAsideDialog name={job.name} onClose={() => setSettingAside(false)} />}
      <OpenAlerts about={{ job: job.name }} />
      {job.drift && <DriftNotice name={job.name} drift={job.drift} />}
    </>
  );
}
