import { Button, Stack } from '@mantine/core';
import type { ReactNode } from 'react';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import type { FieldError } from '../../contract/problem.ts';
import { DiffView } from '../shared/diff-view.tsx';
import { EditorFooter } from '../shared/forms/editor-footer.tsx';
import { changesBetween } from '../shared/forms/edits.ts';
import { readFields } from '../shared/forms/json-field.tsx';
import { useMode } from '../shared/forms/mode-switch.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import { useStep } from '../shared/forms/use-step.ts';
import { WizardFrame } from '../shared/forms/wizard-frame.tsx';
import { isFields } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { SystemStep, TypeStep } from './choice-steps.tsx';
import type { Catalog } from './choices.ts';
import { DetailsStep } from './details-step.tsx';
import { PlacementStep } from './placement-step.tsx';
import { furthestStep, isIdle, stepOf, steps, stepTitles, type Step } from './steps.ts';
import { useWizard, type Wizard } from './use-wizard.ts';

const contents: Record<Step, (wizard: Wizard) => ReactNode> = {
  type: (wizard) => <TypeStep wizard={wizard} />,
  source: (wizard) => <SystemStep key="source" side="source" wizard={wizard} />,
  target: (wizard) => <SystemStep key="target" side="target" wizard={wizard} />,
  details: (wizard) => <DetailsStep wizard={wizard} />,
  placement: (wizard) => <PlacementStep wizard={wizard} />,
};

/** Checks what the steps go by. The server checks the rest. */
function readSpec(value: unknown): TaskSpec {
  const spec = readFields(value);
  const ends = [spec.source, spec.target].filter((end) => end !== undefined);
  if (!ends.every(isFields)) throw new Error('source and target must be objects.');
  const texts = [
    spec.name,
    spec.type,
    spec.engine,
    ...ends.flatMap(({ system, fileName }) => [system, fileName]),
  ];
  if (texts.some((text) => text !== undefined && typeof text !== 'string'))
    throw new Error('name, type, engine, system and fileName must be text.');
  return spec as TaskSpec;
}

function summaryOf(step: Step, { spec, catalog }: Wizard): string | undefined {
  if (isIdle(step, spec, catalog)) return 'none';
  return step === 'type'
    ? spec.type
    : step === 'source' || step === 'target'
      ? spec[step]?.system
      : undefined;
}

export function TaskWizard({
  snapshot,
  catalog,
}: {
  snapshot: Snapshot<TaskSpec>;
  catalog: Catalog;
}): ReactNode {
  const wizard = useWizard(snapshot, catalog);
  const { spec, draft, creating, problem, errors } = wizard;
  const { mode, modes, setMode } = useMode(['Form', 'JSON', 'YAML']);
  const stepping = useStep(steps, creating ? 'type' : 'details', furthestStep(spec, catalog));
  const { step, index, furthest, go } = stepping;

  const needed = (one: Step): boolean => !isIdle(one, spec, catalog);
  const [previous, next] = [steps.slice(0, index).findLast(needed), steps.slice(index + 1).find(needed)];
  const firstAtFault = (found: FieldError[]): Step | undefined =>
    steps.find((one) => found.some((error) => stepOf(error) === one));
  const forward = (): void =>
    step === 'details' ? wizard.check((found) => go(firstAtFault(found) ?? next)) : go(next);
  const save = (): void => wizard.save((found) => go(firstAtFault(found)));
  const goesOn = mode === 'Form' && next !== undefined;
  const changes = changesBetween(draft.base.spec, spec);
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (event.nativeEvent.submitter?.getAttribute('value') === 'next') forward();
        else if (!wizard.busy) save();
      }}
    >
      <Stack>
        <WizardFrame
          stepping={stepping}
          headingOf={(one) => ({
            label: stepTitles[one],
            description: summaryOf(one, wizard),
            color: errors.some((error) => stepOf(error) === one) ? 'red' : undefined,
          })}
          mode={mode}
          modes={modes}
          onMode={setMode}
          text={{ value: spec, read: readSpec, onChange: wizard.rewrite }}
        >
          {contents[step](wizard)}
        </WizardFrame>
        {!creating && changes.length > 0 && (
          <Panel title="Your changes">
            <DiffView changes={changes} />
          </Panel>
        )}
      </Stack>
      <EditorFooter
        kind={taskKind}
        problem={problem}
        onCaughtUp={() => wizard.check()}
        draft={draft}
        dirty={changes.length > 0}
      >
        {mode === 'Form' && previous && (
          <Button variant="default" onClick={() => go(previous)}>
            Back
          </Button>
        )}
        {goesOn && (
          <Button
            type="submit"
            value="next"
            variant={creating ? 'filled' : 'default'}
            disabled={index >= furthest}
          >
            Next
          </Button>
        )}
        {!(goesOn && creating) && (
          <Button type="submit" loading={wizard.busy}>
            {creating ? 'Create the task' : 'Save'}
          </Button>
        )}
      </EditorFooter>
    </form>
  );
}
