import { Button, Group, Stack, Stepper } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';
import { pipelineKind, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { fieldErrorsOf, statusOf, useApi, useApiMutation } from '../shared/api.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { sentenceCase } from '../shared/format.ts';
import { JsonField } from '../shared/forms/json-field.tsx';
import { LeaveGuard, SAVED } from '../shared/forms/leave-guard.tsx';
import { ModeSwitch, type Mode } from '../shared/forms/mode-switch.tsx';
import { StaleNotice } from '../shared/forms/stale-notice.tsx';
import { useDraft, type Snapshot } from '../shared/forms/use-draft.ts';
import { useStep } from '../shared/forms/use-step.ts';
import { yaml } from '../shared/forms/yaml-syntax.ts';
import { Panel } from '../shared/page.tsx';
import { ProblemAlert } from '../shared/states.tsx';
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
  const [mode, setMode] = useState<Mode>('Form');
  const furthest = furthestStep(spec);
  const { step, index, go, content } = useStep(steps, stored ? 'tables' : 'databases', furthest);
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
        <Group justify="space-between" gap="sm">
          {mode === 'Form' && (
            <Stepper
              className="wizard-steps"
              size="xs"
              iconSize={26}
              flex="1 1 32rem"
              active={index}
              onStepClick={(chosen) => go(steps[chosen])}
            >
              {steps.map((one, at) => (
                <Stepper.Step
                  key={one}
                  label={sentenceCase(one)}
                  disabled={at > furthest}
                  aria-current={at === index ? 'step' : undefined}
                />
              ))}
            </Stepper>
          )}
          <Group ml="auto">
            <ModeSwitch mode={mode} modes={['Form', 'YAML']} onChange={setMode} />
          </Group>
        </Group>
        <Stack
          ref={content}
          role="group"
          aria-label={mode === 'Form' ? `Step ${index + 1}: ${sentenceCase(step)}` : 'Spec'}
          tabIndex={-1}
          style={{ outline: 'none' }}
        >
          {mode !== 'Form' ? (
            <JsonField
              aria-label="Spec as YAML"
              minRows={16}
              syntax={yaml}
              value={spec}
              read={readSpec}
              onChange={edit}
            />
          ) : Form ? (
            <Form {...{ spec, stored, errors }} onChange={edit} />
          ) : (
            <ChecksStep query={report} />
          )}
        </Stack>
        {stored && saves && (
          <Panel title="Your changes">
            <DiffView changes={changes} />
          </Panel>
        )}
      </Stack>
      <Stack className="page-footer" gap="xs">
        {statusOf(write.error) === 412 ? (
          <StaleNotice name={base.spec.name} draft={draft} onCaughtUp={write.reset} />
        ) : (
          <ProblemAlert error={write.error} />
        )}
        <Group justify="flex-end" gap="xs">
          <Button
            component={Link}
            to={stored ? path('pipelines', stored.name) : '/pipelines'}
            variant="default"
            mr="auto"
          >
            Cancel
          </Button>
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
        </Group>
      </Stack>
      <LeaveGuard dirty={changes.length > 0} />
    </form>
  );
}
