import { completeFromList } from '@codemirror/autocomplete';
import { Box, Group, Input } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatValue } from '../shared/format.ts';
import { descriptionOf, titleOf, type FieldProps } from '../shared/forms/field-props.ts';
import { SqlEditor } from '../shared/forms/sql-editor.tsx';
import { ValueField } from '../shared/forms/value-field.tsx';
import { withKey, type Fields, type JsonSchema } from '../shared/json-schema.ts';
import { ColumnPairs } from './column-pairs.tsx';
import { EndFields } from './end-fields.tsx';
import { capacityOf, slotsOf, withSlots } from './sketch.ts';

const CAST_TYPES =
  'text integer bigint decimal(18,2) double boolean date time timestamp timestamptz uuid'.split(' ');

const namesColumn = (schema: JsonSchema | undefined): boolean => Boolean(schema && 'x-column' in schema);
const quoted = (name: string): string =>
  /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

function SqlField({ names, ...field }: FieldProps & { names: string[] }): ReactNode {
  const label = titleOf(field);
  return (
    <Input.Wrapper label={label} description={descriptionOf(field.schema)} withAsterisk labelElement="div">
      <Box mt={5}>
        <SqlEditor
          label={label}
          minLines={4}
          value={formatValue(field.value ?? '')}
          mistake={undefined}
          complete={completeFromList(
            [...new Set(names)].map((name) => ({ label: name, apply: quoted(name), boost: 1 })),
          )}
          onChange={(sql) => field.onChange(sql || undefined)}
        />
      </Box>
    </Input.Wrapper>
  );
}

interface OperatorFieldProps {
  name: string;
  schema: JsonSchema;
  required: boolean;
  operator: Fields;
  /** The operators that it may take rows from. */
  candidates: string[];
  /** The columns of each of its inputs, where they are known. */
  inputs: (string[] | undefined)[];
  onChange: (operator: Fields) => void;
}

/** One field of an operator, drawn from its schema, which offers the columns that reach the operator. */
export function OperatorField(props: OperatorFieldProps): ReactNode {
  const { name, schema, required, operator, candidates, inputs, onChange } = props;
  const field: FieldProps = {
    schema,
    required,
    path: [name],
    value: operator[name],
    errors: [],
    onChange: (value) => onChange(withKey(operator, name, value)),
  };
  const slots = slotsOf(operator);
  const [columns, right] = inputs;
  const { additionalProperties: values } = schema;
  if (name === 'source' || name === 'target') return <EndFields side={name} {...field} />;
  if (name === 'from' && capacityOf(operator) === 2) {
    const sides = [slots[0] ?? '', slots[1] ?? ''];
    return (
      <Group grow gap="xs">
        {['Left', 'Right'].map((title, side) => (
          <ValueField
            key={title}
            {...field}
            schema={{ type: 'string', title, enum: candidates }}
            value={sides[side]}
            onChange={(input = '') => onChange(withSlots(operator, sides.with(side, input as string)))}
          />
        ))}
      </Group>
    );
  }
  if (name === 'from') return <ValueField {...field} choices={{ from: candidates }} />;
  if (schema.format === 'sql')
    return <SqlField {...field} names={[...slots, ...inputs.flatMap((known) => known ?? [])]} />;
  if (typeof values === 'object') {
    return (
      <ColumnPairs
        {...field}
        columns={namesColumn(schema) ? (columns ?? []) : undefined}
        values={namesColumn(values) ? (right ?? []) : name === 'cast' ? CAST_TYPES : undefined}
      />
    );
  }
  return (
    <ValueField
      {...field}
      choices={columns && namesColumn(schema.items ?? schema) ? { [name]: columns } : {}}
    />
  );
}
