import { Button, Grid, Group, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { jobKind, type JobSpec } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { fieldErrorsOf, statusOf, useApiMutation } from '../shared/api.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { changesBetween } from '../shared/forms/edits.ts';
import { StaleNotice } from '../shared/forms/stale-notice.tsx';
import { useDraft, type Snapshot } from '../shared/forms/use-draft.ts';
import { Panel } from '../shared/page.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { errorsByKey, maskSecrets } from './config-keys.ts';
import { ConnectorPanel } from './connector-panel.tsx';
import { Identity, Policies } from './job-settings.tsx';
import { LeaveGuard, SAVED } from './leave-guard.tsx';
import { useValidation } from './use-validation.ts';

/** A snapshot without an ETag is a job that does not exist yet. */
export function JobEditor({ snapshot }: { snapshot: Snapshot<JobSpec> }): ReactNode {
  const draft = useDraft(jobKind, snapshot);
  const { base, spec } = draft;
  const { name, engine = DEFAULT_NAME, connectorConfig: config } = spec;
  const creating = base.etag === undefined;
  const navigate = useNavigate();
  const [typingSecret, setTypingSecret] = useState(false);
  const validation = useValidation({ engine, job: creating ? undefined : name, config, typingSecret });
  const save = useApiMutation(creating ? 'jobs.create' : 'jobs.put', {
    done: (job) => (creating ? `Created ${job.name}.` : `Saved revision ${job.revision} of ${job.name}.`),
    onSuccess: (job) => void navigate(path('jobs', job.name), { state: SAVED, replace: true }),
  });
  const edit = (next: JobSpec): void => {
    if (save.isError) save.reset();
    draft.setSpec(next);
  };
  const submit = (): void => {
    // An edit must not undo a pause, and the type follows from the class, which may have changed.
    const { desiredState, connectorType, ...body } = spec;
    save.mutate({ params: { name }, body, ifMatch: base.etag });
  };

  const fields = validation.fields ?? [];
  const refusals = fieldErrorsOf(save.error);
  const errors = errorsByKey(fields, [...fieldErrorsOf(validation.error), ...refusals]);
  const changes = changesBetween(base.spec, spec);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onFocus={({ target }) => setTypingSecret('secret' in target.dataset)}
      onBlur={() => setTypingSecret(false)}
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <ConnectorPanel
            engine={engine}
            config={config}
            validation={validation}
            errors={errors}
            onChange={(connectorConfig) => edit({ ...spec, connectorConfig })}
          />
        </Grid.Col>
        <Grid.Col span={{ base: 12, md: 4 }}>
          <Stack>
            <Panel title="Job">
              <Identity spec={spec} errors={refusals} creating={creating} onChange={edit} />
            </Panel>
            <Panel title="When things go wrong">
              <Policies spec={spec} errors={refusals} onChange={edit} />
            </Panel>
            {!creating && changes.length > 0 && (
              <Panel title="Your changes">
                <DiffView changes={maskSecrets(changes, fields)} />
              </Panel>
            )}
          </Stack>
        </Grid.Col>
      </Grid>
      <Stack className="page-footer" gap="xs">
        {statusOf(save.error) === 412 ? (
          <StaleNotice name={name} draft={draft} onCaughtUp={save.reset} />
        ) : (
          <ProblemAlert error={save.error} />
        )}
        <Group justify="flex-end" gap="xs">
          <Button component={Link} to={creating ? '/jobs' : path('jobs', name)} variant="default">
            Cancel
          </Button>
          <Button type="submit" loading={save.isPending}>
            {creating ? 'Create the job' : 'Save'}
          </Button>
        </Group>
      </Stack>
      <LeaveGuard dirty={changes.length > 0} />
    </form>
  );
}
