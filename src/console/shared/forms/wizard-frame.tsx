import './wizard-frame.css';
import { Group, Stack, Stepper } from '@mantine/core';
import type { ReactNode } from 'react';
import { JsonField } from './json-field.tsx';
import { ModeSwitch, type Mode } from './mode-switch.tsx';
import type { Stepping } from './use-step.ts';
import { yaml } from './yaml-syntax.ts';

interface WizardFrameProps<S, T> {
  stepping: Stepping<S>;
  headingOf: (step: S) => { label: string; description?: string; color?: 'red' };
  mode: Mode;
  modes: Mode[];
  onMode: (mode: Mode) => void;
  /** The whole spec, for the modes that show it as text. */
  text: { value: T; read: (json: unknown) => T; onChange: (spec: T) => void };
  /** The form of the current step. */
  children: ReactNode;
}

/** A wizard's steps and the one that is open, or its spec as text. */
export function WizardFrame<S extends string, T>(props: WizardFrameProps<S, T>): ReactNode {
  const { stepping, headingOf, mode, modes, onMode, text, children } = props;
  const { steps, step, index, furthest, go, content } = stepping;
  return (
    <>
      <Group justify="space-between" gap="sm">
        {mode === 'Form' && (
          <Stepper
            className="wizard-steps"
            size="xs"
            iconSize={26}
            flex="1 1 36rem"
            active={index}
            onStepClick={(chosen) => go(steps[chosen])}
          >
            {steps.map((one, at) => (
              <Stepper.Step
                key={one}
                {...headingOf(one)}
                disabled={at > furthest}
                aria-current={at === index ? 'step' : undefined}
              />
            ))}
          </Stepper>
        )}
        <Group ml="auto">
          <ModeSwitch mode={mode} modes={modes} onChange={onMode} />
        </Group>
      </Group>
      <Stack
        ref={content}
        role="group"
        aria-label={mode === 'Form' ? `Step ${index + 1}: ${headingOf(step).label}` : 'Spec'}
        tabIndex={-1}
        style={{ outline: 'none' }}
      >
        {mode === 'Form' ? (
          children
        ) : (
          <JsonField
            key={mode}
            aria-label={`Spec as ${mode}`}
            minRows={16}
            syntax={mode === 'YAML' ? yaml : undefined}
            {...text}
          />
        )}
      </Stack>
    </>
  );
}
