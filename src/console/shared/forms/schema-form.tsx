import { Box, MultiSelect, NativeSelect, NumberInput, Stack, Switch, TagsInput, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { pointer, type FieldError } from '../../../contract/problem.ts';
import { sentenceCase } from '../format.ts';
import { choicesOf, isFields, typesOf, withKey, type Fields, type JsonSchema } from '../json-schema.ts';
import { prose } from '../prose.tsx';
import { LabelsField, SecretField, TextField } from './inputs.tsx';
import { JsonField } from './json-field.tsx';

interface FieldProps {
  schema: JsonSchema;
  path: string[];
  value: unknown;
  onChange: (value: unknown) => void;
  errors: FieldError[];
  required?: boolean;
}

function titleOf(path: string[]): string {
  const words = sentenceCase((path.at(-1) ?? '').replace(/[A-Z]/g, ' $&'));
  return words.replace(/\b(url|tls|sasl|ca|id|arn)(?=s?\b)/gi, (acronym) => acronym.toUpperCase());
}

/** The least that a schema asks for: its required sections, and each choice that has one option. */
export function blankOf(schema: JsonSchema): Fields {
  const entries = (schema.required ?? []).map((key) => {
    const field = schema.properties?.[key] ?? {};
    return [
      key,
      field.properties || field.oneOf ? blankOf(field) : field.enum?.length === 1 ? field.enum[0] : undefined,
    ];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Fields;
}

/** The fields of an object, or of the variant that its tag chooses. Keys that the schema lacks are kept. */
export function SchemaFields({ schema, path, value, onChange, errors }: FieldProps): ReactNode {
  const fields = isFields(value) ? value : {};
  const tag = schema.discriminator?.propertyName;
  const tagsOf = (variant: JsonSchema): string[] => choicesOf(tag ? variant.properties?.[tag] : undefined);
  const variantFor = (chosen: unknown): JsonSchema =>
    schema.oneOf?.find((one) => tagsOf(one).includes(chosen as string)) ?? {};
  const shape = tag ? variantFor(fields[tag]) : schema;
  const choose = (chosen: unknown): void => {
    const next = variantFor(chosen);
    const kept = Object.entries(fields).filter(([key]) => next.properties?.[key]);
    onChange({ ...blankOf(next), ...Object.fromEntries(kept), [tag!]: chosen });
  };
  return (
    <Stack gap="sm">
      {tag && (
        <Field
          schema={{ ...shape.properties?.[tag], enum: schema.oneOf?.flatMap(tagsOf) }}
          {...{ path: [...path, tag], value: fields[tag], onChange: choose, errors, required: true }}
        />
      )}
      {Object.entries(shape.properties ?? {})
        .filter(([key]) => key !== tag)
        .map(([key, field]) => (
          <Field
            key={key}
            schema={field}
            path={[...path, key]}
            value={fields[key]}
            onChange={(next) => onChange(withKey(fields, key, next))}
            errors={errors}
            required={shape.required?.includes(key)}
          />
        ))}
    </Stack>
  );
}

function Section(props: FieldProps): ReactNode {
  const { schema, path, value, onChange, required } = props;
  const label = titleOf(path);
  if (required) {
    return (
      <Stack role="group" aria-label={label} gap="sm" mt="xs">
        <Text fw={600}>{schema.description?.replace(/\.$/, '') ?? label}</Text>
        <SchemaFields {...props} />
      </Stack>
    );
  }
  return (
    <Stack role="group" aria-label={label} gap="sm">
      <Switch
        label={label}
        description={prose(schema.description)}
        checked={value != null}
        onChange={(event) => onChange(event.target.checked ? blankOf(schema) : undefined)}
      />
      {value != null && (
        <Box ml="md" pl="md" style={{ borderLeft: '2px solid var(--heddle-line)' }}>
          <SchemaFields {...props} />
        </Box>
      )}
    </Stack>
  );
}

function Field(props: FieldProps): ReactNode {
  const { schema, path, value, onChange, errors, required } = props;
  const types = typesOf(schema).join();
  if (types === 'object' && (schema.properties || schema.discriminator)) return <Section {...props} />;

  const here = errors.filter((error) => `${error.path}/`.startsWith(`${pointer(path)}/`));
  const error = here.map(({ message }) => message).join(' ');
  const common = {
    label: titleOf(path),
    description: prose(schema.description),
    withAsterisk: required,
    error,
  };
  if (schema.enum || types === 'boolean') {
    const options = schema.enum?.filter((option) => option !== null) ?? [true, false];
    return (
      <NativeSelect
        {...common}
        data={[{ value: '', label: required ? 'Choose…' : 'Not set' }, ...options.map(String)]}
        value={String((value as string | undefined) ?? '')}
        onChange={(event) =>
          onChange(options.find((option) => String(option as string) === event.target.value))
        }
      />
    );
  }
  if (types === 'string' && typeof (value ?? '') === 'string') {
    const Input = schema.format === 'password' ? SecretField : TextField;
    return <Input {...common} value={(value as string | null) ?? undefined} onChange={onChange} />;
  }
  if (types === 'integer' || types === 'number') {
    const change = (next: number | string): void => onChange(next === '' ? undefined : Number(next));
    return <NumberInput {...common} hideControls value={(value as number | null) ?? ''} onChange={change} />;
  }
  if (schema.items?.type === 'string' && Array.isArray(value ?? [])) {
    const list = { ...common, value: ((value as unknown[] | null) ?? []).map(String) };
    const change = (items: string[]): void => onChange(items.length > 0 ? items : undefined);
    if (schema.items.enum) return <MultiSelect {...list} data={choicesOf(schema.items)} onChange={change} />;
    return <TagsInput {...list} placeholder="Type one and press Enter" onChange={change} />;
  }
  if (path.at(-1) === 'labels') {
    return (
      <LabelsField {...common} value={(value as Record<string, string> | null) ?? {}} onChange={onChange} />
    );
  }
  return <JsonField {...common} value={value} read={(json) => json} onChange={onChange} />;
}
