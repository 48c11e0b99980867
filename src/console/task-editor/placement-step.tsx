import { Group, NativeSelect, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { ScheduleDialog } from '../schedules/schedule-dialog.tsx';
import { errorOf } from '../shared/forms/field-props.ts';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import { withKey, type JsonSchema } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { useAll, useNames } from '../shared/use-all.ts';
import { GroupDialog } from '../task-groups/group-dialog.tsx';
import { ChoiceCards } from './choice-cards.tsx';
import { engineOf, enginesFor, obstacleOf } from './choices.ts';
import { isWork } from './steps.ts';
import type { Wizard } from './use-wizard.ts';

const { properties: all = {} } = taskKind.spec as JsonSchema;
const schemaOf = (keys: string[]): JsonSchema => ({
  required: ['name'],
  properties: Object.fromEntries(keys.map((key) => [key, all[key]!])),
});

const NAMING = ['name', 'description', 'namespace', 'labels'];
const TIMING = ['group', 'chain', 'schedule', 'catchUp'];
const drawnElsewhere = [...NAMING, ...TIMING, 'template', 'type', 'engine', 'runtime'];
const schemas = {
  naming: schemaOf(NAMING),
  describing: schemaOf(NAMING.slice(1)),
  timing: schemaOf(TIMING),
  limits: schemaOf(Object.keys(all).filter((key) => !isWork(key) && !drawnElsewhere.includes(key))),
};

function Place({ wizard: { spec, catalog, errors, edit, choose } }: { wizard: Wizard }): ReactNode {
  const engine = engineOf(spec, catalog);
  const engines = enginesFor(spec, catalog).map(({ name }) => name);
  const cards = catalog.runtimes.map((runtime) => ({
    value: runtime.name,
    tag: runtime.builtIn && 'built in',
    note:
      runtime.runners === 0
        ? 'None of its runners is working, so its tasks would wait.'
        : runtime.description,
    obstacle: obstacleOf(runtime, spec, engine),
  }));
  return (
    <Stack gap="sm">
      <NativeSelect
        label="Engine"
        data={[...new Set([...engines, engine])]}
        value={engine}
        error={errorOf({ errors, path: ['engine'] }, true)}
        onChange={({ target }) => choose({ ...spec, engine: target.value })}
      />
      <ChoiceCards
        label="Runtime"
        description="It needs a mapping to each system of the task."
        error={errors
          .filter(({ path }) => /^\/(runtime|\w+\/system)$/.test(path))
          .map(({ message }) => message)
          .join('; ')}
        cards={cards}
        value={spec.runtime ?? DEFAULT_NAME}
        onChange={(runtime) => {
          const moved = withKey(spec, 'runtime', runtime === DEFAULT_NAME ? undefined : runtime);
          edit(engineOf(moved, catalog) === engine ? moved : { ...moved, engine });
        }}
      />
    </Stack>
  );
}

export function PlacementStep({ wizard }: { wizard: Wizard }): ReactNode {
  const { spec, errors, edit, creating } = wizard;
  const schedules = useAll('schedules').data?.items ?? [];
  const choices = { group: useNames('task-groups'), schedule: schedules.map(({ name }) => name) };
  const form = { path: [], value: spec, errors, onChange: (next: unknown) => edit(next as TaskSpec) };
  const notes = {
    '/group': (
      <Group mt={-8}>
        <DialogButton needs="edit" variant="subtle" label="New task group">
          {(close) => <GroupDialog onClose={close} onSaved={(group) => edit({ ...spec, group })} />}
        </DialogButton>
      </Group>
    ),
    '/schedule': (
      <Group mt={-8} gap="xs">
        <DialogButton needs="edit" variant="subtle" label="New schedule">
          {(close) => <ScheduleDialog onClose={close} onSaved={(schedule) => edit({ ...spec, schedule })} />}
        </DialogButton>
        <Text size="xs" c="dimmed">
          {schedules.find(({ name }) => name === spec.schedule)?.words}
        </Text>
      </Group>
    ),
  };
  return (
    <SimpleGrid minColWidth="22rem" autoFlow="auto-fit" style={{ alignItems: 'start' }}>
      <Stack>
        <Panel title="Task">
          <SchemaFields {...form} schema={creating ? schemas.naming : schemas.describing} />
        </Panel>
        <Panel title="When it runs">
          <SchemaFields {...form} schema={schemas.timing} {...{ choices, notes }} />
        </Panel>
      </Stack>
      <Stack>
        <Panel title="Where it runs">
          <Place wizard={wizard} />
        </Panel>
        <Panel title="Limits">
          <SchemaFields {...form} schema={schemas.limits} />
        </Panel>
      </Stack>
    </SimpleGrid>
  );
}
