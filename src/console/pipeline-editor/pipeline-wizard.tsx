import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import { pipelineKind, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { fieldErrorsOf, useApi, useApiMutation } from '../shared/api.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { sentenceCase } from '../shared/format.ts';
import { EditorFooter } from '../shared/forms/editor-footer.tsx';
import { SAVED } from '../shared/forms/leave-guard.tsx';
import { useMode } from '../shared/forms/mode-switch.tsx';
import { useDraft, type Snapshot } from '../shared/forms/use-draft.ts';
import { useStep } from '../shared/forms/use-step.ts';
import { WizardFrame } from '../shared/forms/wizard-frame.tsx';
import { Panel } from '../shared/page.tsx';
import { path } from '../shared/url-state.ts';
import { ChecksStep } from './checks-step.tsx';
import { DatabasesStep } from './databases-step.tsx';
import { SettingsStep } from './settings-step.tsx';
import { readSpec, specChanges } from './spec-text.ts';
import { furthestStep, steps } from './steps.ts';
import { TablesStep } from './tables-step.tsx';
import { TargetsStep } from './targets-step.tsx';

const forms = { databases: DatabasesStep, tables: TablesStep, targets: TargetsStep, settings: SettingsStep };

/** A snapshot without an ETag is a pipeline that does not exist yet. */
export function PipelineWizard({ snapshot }: { snapshot: Snapshot<PipelineSpec> }): ReactNode {
  const draft = useDraft(pipelineKind, snapshot);
  const { spec, setSpec, base } = draft;
  const stored = base.etag === undefined ? undefined : base.spec;
  const { mode, modes, setMode } = useMode(['Form', 'YAML']);
  const stepping = useStep(steps, stored ? 'tables' : 'databases', furthestStep(spec));
  const { step, index, furthest, go } = stepping;
  const checking = mode === 'Form' && step === 'checks';
  const report = useApi('pipelines.checkSpec', { body: spec }, { refresh: false, enabled: checking });
  const navigate = useNavigate();
  const write = useApiMutation(stored ? 'pipelines.put' : 'pipelines.create', {
    done: ({ name, revision }) => (stored ? `Saved revision ${revision} of ${name}.` : `Created ${name}.`),
    onSuccess: ({ name }) => void navigate(path('pipelines', name), { state: SAVED, replace: true }),
  });
  const edit = (next: PipelineSpec): void => {
    write.reset();
    setSpec(next);
  };
  const Form = step === 'checks' ? undefined : forms[step];
  const saves = mode !== 'Form' || checking;
  const changes = specChanges(base.spec, spec);
  const errors = fieldErrorsOf(write.error ?? report.error);
  return (
    <form
      style={{ maxWidth: 1120 }}
      onSubmit={(event) => {
        event.preventDefault();
        if (saves && !write.isPending)
          write.mutate({ params: { name: base.spec.name }, body: spec, ifMatch: base.etag });
      }}
    >
      <Stack>
        <WizardFrame
          stepping={stepping}
          headingOf={(one) => ({ label: sentenceCase(one) })}
          mode={mode}
          modes={modes}
          onMode={setMode}
          text={{ value: spec, read: readSpec, onChange: edit }}
        >
          {Form ? <Form {...{ spec, stored, errors }} onChange={edit} /> : <ChecksStep query={report} />}
        </WizardFrame>
        {stored && saves && (
          <Panel title="Your changes">
            <DiffView changes={changes} />
          </Panel>
        )}
      </Stack>
      <EditorFooter
        kind={pipelineKind}
        problem={write.error}
        onCaughtUp={write.reset}
        draft={draft}
        dirty={changes.length > 0}
      >
        {mode === 'Form' && index > 0 && (
          <Button variant="default" onClick={() => go(steps[index - 1])}>
            Back
          </Button>
        )}
        {saves ? (
          <Button
            key="save"
            type="submit"
            loading={write.isPending}
            disabled={checking && (report.isFetching || (!stored && report.data?.passed === false))}
          >
            {stored ? 'Save' : 'Create the pipeline'}
          </Button>
        ) : (
          <Button key="next" disabled={index >= furthest} onClick={() => go(steps[index + 1])}>
            Next
          </Button>
        )}
      </EditorFooter>
    </form>
  );
}
