import { Box, Input, MultiSelect, NativeSelect, NumberInput, Skeleton, TagsInput } from '@mantine/core';
import { lazy, Suspense, type ReactNode } from 'react';
import { formatValue } from '../format.ts';
import { choicesOf, typesOf } from '../json-schema.ts';
import { descriptionOf, errorOf, titleOf, type FieldProps } from './field-props.ts';
import { LabelsField, SecretField, TextField, TimeField } from './inputs.tsx';
import { JsonField } from './json-field.tsx';

const SqlEditor = lazy(async () => ({ default: (await import('./sql-editor.tsx')).SqlEditor }));

interface Common {
  label: string;
  description: ReactNode;
  withAsterisk: boolean | undefined;
  error: string;
}

function Choice({
  options,
  value,
  onChange,
  ...common
}: Common & Pick<FieldProps, 'value' | 'onChange'> & { options: unknown[] }): ReactNode {
  // A value that is not on offer stays on show, as it is still what would be saved.
  const all = [...new Set([...options, value])].filter((option) => option != null && option !== '');
  return (
    <NativeSelect
      {...common}
      data={[
        { value: '', label: common.withAsterisk ? 'Choose…' : 'Not set' },
        ...new Set(all.map(formatValue)),
      ]}
      value={formatValue(value ?? '')}
      onChange={(event) => onChange(all.find((option) => formatValue(option) === event.target.value))}
    />
  );
}

function SqlField({
  value,
  onChange,
  ...common
}: Common & { value: string; onChange: FieldProps['onChange'] }): ReactNode {
  return (
    <Input.Wrapper {...common} labelElement="div" className="wide-field">
      <Box my={5}>
        <Suspense fallback={<Skeleton height={52} />}>
          <SqlEditor
            label={common.label}
            minLines={common.withAsterisk ? 5 : 2}
            value={value}
            mistake={common.error}
            onChange={(sql) => onChange(sql || undefined)}
          />
        </Suspense>
      </Box>
    </Input.Wrapper>
  );
}

const numberIfOne = (text: string | undefined): unknown =>
  String(Number(text)) === text && Number.isFinite(Number(text)) ? Number(text) : text;

/** One input, chosen by the schema. What no other input can show is edited as JSON. */
export function ValueField(props: FieldProps): ReactNode {
  const { schema, path, onChange, required, choices = {} } = props;
  const value = props.value ?? undefined;
  const key = path.at(-1) ?? '';
  const names = Object.hasOwn(choices, key) ? choices[key] : undefined;
  const types = typesOf(schema).toSorted().join().replace('integer', 'number');
  const common = {
    label: titleOf(props),
    description: descriptionOf(schema),
    withAsterisk: required,
    error: errorOf(props, true),
  };
  const hint = schema.options?.inputAttributes?.placeholder ?? schema.default;
  const placeholder = hint == null ? undefined : formatValue(hint);
  const is = (type: string): boolean => value === undefined || typeof value === type;

  const options =
    schema.enum ?? (types === 'boolean' ? [true, false] : types === 'string' ? names : undefined);
  if (options) return <Choice {...common} {...{ options, value, onChange }} />;
  if (types === 'string' && is('string')) {
    const text = { ...common, value: value as string | undefined, onChange };
    if (schema.format === 'sql') return <SqlField {...text} value={text.value ?? ''} />;
    if (schema.format === 'date-time') return <TimeField {...text} />;
    const Line = schema.format === 'password' ? SecretField : TextField;
    return <Line {...text} placeholder={placeholder} />;
  }
  if (types === 'number,string' && (is('string') || is('number'))) {
    const text = (value as string | number | undefined)?.toString();
    return (
      <TextField
        {...common}
        placeholder={placeholder}
        value={text}
        onChange={(next) => onChange(numberIfOne(next))}
      />
    );
  }
  if (types === 'number' && is('number')) {
    const change = (next: number | string): void =>
      onChange(Number.isFinite(parseFloat(`${next}`)) ? Number(next) : undefined);
    return (
      <NumberInput
        {...common}
        hideControls
        placeholder={placeholder}
        value={(value as number | undefined) ?? ''}
        onChange={change}
      />
    );
  }
  if (schema.items?.type === 'string' && Array.isArray(value ?? [])) {
    const list = {
      ...common,
      value: ((value as unknown[] | undefined) ?? []).map(String),
      onChange: (items: string[]) => onChange(items.length > 0 ? items : undefined),
    };
    const offered = schema.items.enum ? choicesOf(schema.items) : names;
    if (offered) return <MultiSelect {...list} searchable data={offered} />;
    return <TagsInput {...list} placeholder={placeholder ?? 'Type one and press Enter'} />;
  }
  if (key === 'labels' && is('object'))
    return (
      <LabelsField {...common} value={value as Record<string, string> | undefined} onChange={onChange} />
    );
  return (
    <JsonField
      {...common}
      className="wide-field"
      value={props.value}
      read={(json) => json}
      onChange={onChange}
    />
  );
}
