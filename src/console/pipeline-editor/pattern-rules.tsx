import { CloseButton, Group, Stack, TagsInput, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TableRule } from '../../contract/pipelines/pipeline.ts';
import { AddButton } from '../shared/forms/inputs.tsx';
import { withKey } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import type { StepProps } from './steps.ts';

export function PatternRules({ spec, onChange }: StepProps): ReactNode {
  const { tables } = spec;
  const change = (next: TableRule[]): void => onChange({ ...spec, tables: next });
  const fieldsOf = (rule: TableRule, at: number): ReactNode => {
    const set = (key: keyof TableRule, value: unknown): void =>
      change(tables.with(at, withKey(rule, key, value)));
    return (
      <Group key={at} gap="xs" align="flex-end" wrap="nowrap">
        <TextInput
          flex={1}
          label="Pattern"
          placeholder="public.orders_*"
          value={rule.pattern}
          onChange={(event) => set('pattern', event.target.value)}
        />
        <TagsInput
          flex={1}
          label="Except"
          value={rule.exclude ?? []}
          onChange={(texts) => set('exclude', texts.length > 0 ? texts : undefined)}
        />
        <TextInput
          flex={1}
          label="Write to"
          placeholder="{schema}.{table}"
          value={rule.target ?? ''}
          onChange={(event) => set('target', event.target.value || undefined)}
        />
        <CloseButton mb={4} aria-label="Remove the pattern" onClick={() => change(tables.toSpliced(at, 1))} />
      </Group>
    );
  };
  return (
    <Panel title="Patterns">
      <Stack gap="xs">
        <Text c="dimmed">
          A pattern takes every table that matches, including those that are created later.
        </Text>
        {tables.map((rule, at) => rule.pattern !== undefined && fieldsOf(rule, at))}
        <AddButton onClick={() => change([...tables, { pattern: '' }])}>Add a pattern</AddButton>
      </Stack>
    </Panel>
  );
}
