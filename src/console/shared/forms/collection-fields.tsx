import { Box, CloseButton, Group, Input, Stack, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Fields, JsonSchema } from '../json-schema.ts';
import { descriptionOf, errorOf, titleOf, type FieldProps } from './field-props.ts';
import { AddButton } from './inputs.tsx';
import { faultOf } from './pairs-field.tsx';
import { blankOf, hasFields } from './shapes.ts';

interface CollectionProps extends FieldProps {
  /** The schema of each member. */
  member: JsonSchema;
  /** Draws the inputs of one. */
  children: (props: FieldProps) => ReactNode;
}

interface MembersProps {
  field: FieldProps;
  members: ReactNode[];
  /** They have the same fields, which only the first describes. */
  alike: boolean;
  onAdd: () => void;
  onRemove: (index: number) => void;
}

function Members({ field, members, alike, onAdd, onRemove }: MembersProps): ReactNode {
  const label = titleOf(field);
  // Inputs hold what is half typed, which must not pass to the member that moves up.
  const [removals, setRemovals] = useState(0);
  const remove = (index: number): void => {
    setRemovals(removals + 1);
    onRemove(index);
  };
  return (
    <Input.Wrapper
      role="group"
      aria-label={label}
      className="wide-field"
      labelElement="div"
      label={label}
      description={descriptionOf(field.schema)}
      withAsterisk={field.required}
      error={errorOf(field, false)}
    >
      <Stack gap={6} my={5}>
        {members.map((inputs, index) => (
          <Group
            key={`${removals} ${index}`}
            role="group"
            aria-label={`${label} ${index + 1}`}
            className="panel"
            gap={4}
            p="xs"
            pb={0}
            wrap="nowrap"
            align="flex-start"
          >
            <Box
              className="field-grid field-row"
              data-repeats={(alike && index > 0) || undefined}
              flex={1}
              miw={0}
            >
              {inputs}
            </Box>
            <CloseButton aria-label={`Remove ${label} ${index + 1}`} onClick={() => remove(index)} />
          </Group>
        ))}
        <AddButton onClick={onAdd}>Add to {label.toLowerCase()}</AddButton>
      </Stack>
    </Input.Wrapper>
  );
}

/** A list of objects. */
export function ListField({ member, children, ...field }: CollectionProps): ReactNode {
  const items = (field.value as unknown[] | null | undefined) ?? [];
  const change = (next: unknown[]): void => field.onChange(next.length > 0 ? next : undefined);
  return (
    <Members
      field={field}
      alike={!member.oneOf}
      members={items.map((value, index) =>
        children({
          ...field,
          schema: member,
          path: [...field.path, String(index)],
          value,
          onChange: (next) => change(items.with(index, next)),
        }),
      )}
      onAdd={() => change([...items, blankOf(member)])}
      onRemove={(index) => change(items.toSpliced(index, 1))}
    />
  );
}

type Entry = [name: string, value: unknown];

/** An object whose keys the user names. An entry that would be lost makes the form invalid. */
export function EntriesField({ member, children, ...field }: CollectionProps): ReactNode {
  const [typed, setTyped] = useState<{ entries: Entry[]; json: string | undefined }>();
  const current = typed && typed.json === JSON.stringify(field.value);
  const entries = current ? typed.entries : Object.entries((field.value as Fields | null | undefined) ?? {});
  const change = (next: Entry[]): void => {
    const named = next
      .filter(([name]) => name.trim())
      .map(([name, value = '']) => [name.trim(), value] as const);
    const value = named.length > 0 ? Object.fromEntries(named) : undefined;
    setTyped({ entries: next, json: JSON.stringify(value) });
    field.onChange(value);
  };
  const inputsOf = (entry: Entry, index: number): ReactNode => {
    const [name, value] = entry;
    const fault = faultOf(entry, index, entries);
    return (
      <>
        <TextInput
          ref={(input) => input?.setCustomValidity(fault)}
          label="Name"
          withAsterisk
          error={fault}
          value={name}
          onChange={(event) => change(entries.with(index, [event.target.value, value]))}
        />
        {children({
          ...field,
          schema: { ...member, title: 'Value' },
          path: [...field.path, name.trim()],
          value,
          choices: hasFields(member) ? field.choices : undefined,
          onChange: (next) => change(entries.with(index, [name, next])),
        })}
      </>
    );
  };
  return (
    <Members
      field={field}
      alike={!member.oneOf}
      members={entries.map(inputsOf)}
      onAdd={() => change([...entries, ['', hasFields(member) ? blankOf(member) : undefined]])}
      onRemove={(index) => change(entries.toSpliced(index, 1))}
    />
  );
}
