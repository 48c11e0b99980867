import { Button, Grid, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { jobKind, type JobSpec } from '../../contract/jobs/job.ts';
import type { FieldError } from '../../contract/problem.ts';
import type { Change } from '../../contract/resource.ts';
import { fieldErrorsOf, useApiMutation } from '../shared/api.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { EditorFooter } from '../shared/forms/editor-footer.tsx';
import { changesBetween } from '../shared/forms/edits.ts';
import { useDraft, type Draft, type Snapshot } from '../shared/forms/use-draft.ts';
import { Panel } from '../shared/page.tsx';
import { path } from '../shared/url-state.ts';
import { Identity, Policies } from './job-settings.tsx';
import { SAVED } from '../shared/forms/leave-guard.tsx';

export interface Editing {
  draft: Draft<JobSpec>;
  creating: boolean;
  save: ReturnType<typeof useApiMutation<'jobs.create' | 'jobs.put'>>;
  /** Why the last save was refused. */
  refusals: FieldError[];
  edit: (spec: JobSpec) => void;
}

/** A snapshot without an ETag is a job that does not exist yet. */
export function useEditing(snapshot: Snapshot<JobSpec>): Editing {
  const draft = useDraft(jobKind, snapshot);
  const creating = draft.base.etag === undefined;
  const navigate = useNavigate();
  const save = useApiMutation(creating ? 'jobs.create' : 'jobs.put', {
    done: (job) => (creating ? `Created ${job.name}.` : `Saved revision ${job.revision} of ${job.name}.`),
    onSuccess: (job) => void navigate(path('jobs', job.name), { state: SAVED, replace: true }),
  });
  const edit = (next: JobSpec): void => {
    if (save.isError) save.reset();
    draft.setSpec(next);
  };
  return { draft, creating, save, edit, refusals: fieldErrorsOf(save.error) };
}

interface JobFormProps {
  editing: Editing;
  /** Keeps newly typed secrets out of the list of changes. */
  conceal?: (changes: Change[]) => Change[];
  onTypingSecret?: (typing: boolean) => void;
  /** The panels for the config. */
  children: ReactNode;
}

/** What the editors of connectors and of transforms share. */
export function JobForm({ editing, conceal, onTypingSecret, children }: JobFormProps): ReactNode {
  const { draft, creating, save, refusals, edit } = editing;
  const { base, spec } = draft;
  const { name } = spec;
  const submit = (): void => {
    // An edit must not undo a pause, and the type follows from the config, which may have changed.
    const { desiredState, connectorType, ...body } = spec;
    save.mutate({ params: { name }, body, ifMatch: base.etag });
  };
  const changes = changesBetween(base.spec, spec);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        submit();
      }}
      onFocus={({ target }) => onTypingSecret?.('secret' in target.dataset)}
      onBlur={() => onTypingSecret?.(false)}
    >
      <Grid>
        <Grid.Col span={{ base: 12, md: 8 }}>
          <Stack>{children}</Stack>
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
                <DiffView changes={conceal?.(changes) ?? changes} />
              </Panel>
            )}
          </Stack>
        </Grid.Col>
      </Grid>
      <EditorFooter
        kind={jobKind}
        problem={save.error}
        onCaughtUp={save.reset}
        draft={draft}
        dirty={changes.length > 0}
      >
        <Button type="submit" loading={save.isPending}>
          {creating ? 'Create the job' : 'Save'}
        </Button>
      </EditorFooter>
    </form>
  );
}
