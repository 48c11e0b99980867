import { Group, NativeSelect, NumberInput, SimpleGrid, Stack, Switch, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { JobConfig, JobSpec, RestartPolicy } from '../../contract/jobs/job.ts';
import type { FieldError } from '../../contract/problem.ts';
import { isTransform } from '../../contract/transforms.ts';
import { LabelsField } from '../shared/forms/inputs.tsx';
import { withKey } from '../shared/json-schema.ts';

interface SettingsProps {
  spec: JobSpec;
  errors: FieldError[];
  onChange: (spec: JobSpec) => void;
}

const errorAt = (errors: FieldError[], at: string): string | undefined =>
  errors.find(({ path }) => `${path}/`.startsWith(`${at}/`))?.message;
const numberOf = (typed: number | string): number | undefined => (typed === '' ? undefined : Number(typed));

export function Identity({
  spec,
  errors,
  creating,
  onChange,
}: SettingsProps & { creating: boolean }): ReactNode {
  return (
    <Stack gap="sm">
      {creating && (
        <TextInput
          label="Name"
          required
          autoComplete="off"
          value={spec.name}
          error={errorAt(errors, '/name')}
          onChange={(event) => onChange({ ...spec, name: event.target.value })}
        />
      )}
      <TextInput
        label="Description"
        value={spec.description ?? ''}
        error={errorAt(errors, '/description')}
        onChange={(event) => onChange({ ...spec, description: event.target.value || null })}
      />
      <TextInput
        label="Namespace"
        autoComplete="off"
        value={spec.namespace ?? ''}
        error={errorAt(errors, '/namespace')}
        onChange={(event) => onChange({ ...spec, namespace: event.target.value || null })}
      />
      <LabelsField
        label="Labels"
        value={spec.labels}
        error={errorAt(errors, '/labels')}
        onChange={(labels) => onChange({ ...spec, labels })}
      />
    </Stack>
  );
}

const restartLimits: Record<keyof RestartPolicy, { label: string; placeholder: string }> = {
  maxAttempts: { label: 'Attempts', placeholder: '5' },
  delaySeconds: { label: 'First wait, s', placeholder: '10' },
  maxDelaySeconds: { label: 'Longest, s', placeholder: '600' },
};

export function Policies({ spec, errors, onChange }: SettingsProps): ReactNode {
  const { jobConfig = {} } = spec;
  const set = <K extends keyof JobConfig>(key: K, value: JobConfig[K]): void =>
    onChange({ ...spec, jobConfig: withKey(jobConfig, key, value) });
  const toggle = (
    key: 'deadLetters' | 'setAsideRejectedRows' | 'autoRestart',
    label: string,
    description: string,
  ): ReactNode => (
    <Switch
      label={label}
      description={description}
      error={errorAt(errors, `/jobConfig/${key}`)}
      checked={Boolean(jobConfig[key])}
      onChange={(event) => set(key, event.target.checked || undefined)}
    />
  );
  // The server refuses both settings for a program, which deals with its own bad rows. One that is set stays on show.
  const countsBadRows = !isTransform(spec) || 'sql' in spec.connectorConfig;
  const limits = typeof jobConfig.autoRestart === 'object' ? jobConfig.autoRestart : {};
  return (
    <Stack gap="sm">
      {(countsBadRows || jobConfig.deadLetters) &&
        toggle(
          'deadLetters',
          'Dead letters',
          'Go on past bad rows. A sink or a SQL transform keeps them for replay.',
        )}
      {!isTransform(spec) &&
        (jobConfig.deadLetters || jobConfig.setAsideRejectedRows) &&
        toggle(
          'setAsideRejectedRows',
          'Set rejected rows aside',
          'When a row kills a sink, move it to the dead letters. Needs a limit on bad rows.',
        )}
      {toggle('autoRestart', 'Restart failed tasks', 'The wait doubles with each attempt.')}
      {jobConfig.autoRestart && (
        <Group grow gap="xs" align="flex-end">
          {Object.entries(restartLimits).map(([key, texts]) => (
            <NumberInput
              key={key}
              {...texts}
              size="xs"
              hideControls
              allowNegative={false}
              value={limits[key as keyof RestartPolicy] ?? ''}
              onChange={(typed) => set('autoRestart', withKey(limits, key, numberOf(typed)))}
            />
          ))}
        </Group>
      )}
      <SimpleGrid minColWidth="9rem" autoFlow="auto-fit" spacing="xs">
        {(countsBadRows || jobConfig.maxBadRows !== undefined) && (
          <NumberInput
            label="Pause at bad rows"
            placeholder="No limit"
            hideControls
            allowDecimal={false}
            allowNegative={false}
            value={jobConfig.maxBadRows ?? ''}
            error={errorAt(errors, '/jobConfig/maxBadRows')}
            onChange={(typed) => set('maxBadRows', numberOf(typed))}
          />
        )}
        <NativeSelect
          label="On drift"
          data={[
            { value: 'report', label: 'Report it' },
            { value: 'revert', label: 'Revert it' },
            { value: 'adopt', label: 'Adopt it' },
          ]}
          value={jobConfig.onDrift ?? 'report'}
          onChange={(event) => set('onDrift', event.target.value as JobConfig['onDrift'])}
        />
      </SimpleGrid>
    </Stack>
  );
}
