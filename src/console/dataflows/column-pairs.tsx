import { Autocomplete, CloseButton, Group, Input, Stack } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { formatValue } from '../shared/format.ts';
import { descriptionOf, titleOf, type FieldProps } from '../shared/forms/field-props.ts';
import { AddButton, TextField } from '../shared/forms/inputs.tsx';
import { faultOf } from '../shared/forms/pairs-field.tsx';
import { isFields } from '../shared/json-schema.ts';

type Pair = [column: string, value: string];

interface ColumnPairsProps extends FieldProps {
  /** What to suggest as the column, if it is one that exists. */
  columns: string[] | undefined;
  values: string[] | undefined;
}

/** Settings by column, a row for each. A row that would be lost makes the form invalid. */
export function ColumnPairs({ columns, values, ...field }: ColumnPairsProps): ReactNode {
  const label = titleOf(field);
  const [pairs, setPairs] = useState(() => {
    const given = Object.entries(isFields(field.value) ? field.value : {});
    const rows = given.map(([column, value]): Pair => [column, formatValue(value)]);
    return rows.length === 0 && field.required ? [['', ''] satisfies Pair] : rows;
  });
  const change = (next: Pair[]): void => {
    const named = next.filter(([column]) => column.trim());
    setPairs(next);
    field.onChange(named.length > 0 ? Object.fromEntries(named) : undefined);
  };
  return (
    <Input.Wrapper
      role="group"
      aria-label={label}
      labelElement="div"
      label={label}
      description={descriptionOf(field.schema)}
      withAsterisk={field.required}
    >
      <Stack gap={6} mt={5}>
        {pairs.map((pair, index) => {
          const [column, value] = pair;
          const fault = faultOf(pair, index, pairs);
          const second = { flex: 1, 'aria-label': `${label} ${index + 1} value`, value };
          const setValue = (text = ''): void => change(pairs.with(index, [column, text]));
          return (
            <Group key={index} gap={4} wrap="nowrap" align="flex-start">
              <Autocomplete
                ref={(input) => input?.setCustomValidity(fault)}
                flex={1}
                aria-label={`${label} ${index + 1} column`}
                placeholder={columns ? 'Column' : 'New column'}
                data={columns}
                error={fault}
                value={column}
                onChange={(text) => change(pairs.with(index, [text, value]))}
              />
              {values ? (
                <Autocomplete {...second} data={values} onChange={setValue} />
              ) : (
                <TextField {...second} onChange={setValue} />
              )}
              <CloseButton
                mt={4}
                aria-label={`Remove ${label} ${index + 1}`}
                onClick={() => change(pairs.toSpliced(index, 1))}
              />
            </Group>
          );
        })}
        <AddButton onClick={() => change([...pairs, ['', '']])}>Add a column</AddButton>
      </Stack>
    </Input.Wrapper>
  );
}
