import { Autocomplete, CloseButton, Group, Stack, Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { sentenceCase } from '../format.ts';
import { AddButton } from './inputs.tsx';

/** A value is null until it is typed, which lets a caller keep one that it cannot show. */
export type Pair = [name: string, value: string | null];

/** The rows that have a name, as an object. */
export function fromPairs(pairs: Pair[]): Record<string, string | null> {
  return Object.fromEntries(
    pairs.map(([name, value]) => [name.trim(), value] as const).filter(([name]) => name),
  );
}

type Named = readonly [name: string, value: unknown];

/** Why this row would be lost when the rows become an object. */
export function faultOf([name, value]: Named, index: number, pairs: Named[]): string {
  if (!name.trim()) return value ? 'Give it a name.' : '';
  return pairs.findIndex(([other]) => other.trim() === name.trim()) < index ? 'This name is used twice.' : '';
}

interface PairsFieldProps {
  /** What one row is, such as "header". */
  noun: string;
  pairs: Pair[];
  onChange: (pairs: Pair[]) => void;
  suggestions?: string[];
  /** Says a value in other words, beside it. */
  explain?: (name: string, value: string | null) => string | undefined;
}

/** Rows of names and values. A row that would be lost makes the form invalid. */
export function PairsField({ noun, pairs, onChange, suggestions = [], explain }: PairsFieldProps): ReactNode {
  const title = sentenceCase(noun);
  return (
    <Stack role="group" aria-label={`${title}s`} gap={6} align="stretch">
      {pairs.length > 0 && <Text fw={500}>{title}s</Text>}
      {pairs.map((pair, index) => {
        const [name, value] = pair;
        const fault = faultOf(pair, index, pairs);
        const words = explain?.(name, value);
        return (
          <Group key={index} gap={6} wrap="nowrap" align="flex-start">
            <Autocomplete
              ref={(input) => input?.setCustomValidity(fault)}
              flex={1}
              aria-label={`${title} ${index + 1} name`}
              placeholder="Name"
              data={suggestions}
              error={fault}
              value={name}
              onChange={(text) => onChange(pairs.with(index, [text, value]))}
            />
            <TextInput
              flex={1}
              aria-label={`${title} ${index + 1} value`}
              placeholder={value === null ? 'Kept as it is' : 'Value'}
              value={value ?? ''}
              onChange={(event) => onChange(pairs.with(index, [name, event.target.value]))}
              rightSectionWidth="auto"
              rightSectionPointerEvents="none"
              rightSection={
                words && (
                  <Text size="xs" c="dimmed" pr="xs">
                    {words}
                  </Text>
                )
              }
            />
            <CloseButton
              mt={4}
              aria-label={`Remove ${noun} ${index + 1}`}
              onClick={() => onChange(pairs.toSpliced(index, 1))}
            />
          </Group>
        );
      })}
      <AddButton onClick={() => onChange([...pairs, ['', '']])}>Add a {noun}</AddButton>
    </Stack>
  );
}
