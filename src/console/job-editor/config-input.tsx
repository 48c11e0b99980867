import { Autocomplete, Grid, Text } from '@mantine/core';
import { useId, useState, type ReactNode } from 'react';
import { MASK } from '../../contract/fields.ts';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import type { ConfigField } from '../../contract/plugins.ts';
import { SecretField, TextField } from '../shared/forms/inputs.tsx';

interface ConfigInputProps {
  name: string;
  /** Absent for a key that the plugin does not declare. */
  field?: ConfigField;
  value: ConnectorConfig[string] | undefined;
  example?: ConnectorConfig[string];
  error: string | undefined;
  action?: ReactNode;
  onChange: (value: string | undefined) => void;
}

function placeholderOf({ field, value, example }: ConfigInputProps): string | undefined {
  if (value === '' || value === null) return value === null ? 'null' : 'empty';
  if (field?.defaultValue) return `Default: ${field.defaultValue}`;
  return example == null || field?.secret ? undefined : `Example: ${example}`;
}

/** One key: what it is on the left, its value on the right. */
export function ConfigInput(props: ConfigInputProps): ReactNode {
  const { name, field, value, error, action, onChange } = props;
  const id = useId();
  const [focused, setFocused] = useState(false);
  const [wasMasked] = useState(value === MASK);
  // Connect calls some keys required that it fills in itself. One that is really missing has an error.
  const required = field?.required && (value !== undefined || error !== undefined);
  const text = value == null ? undefined : String(value);
  const suggestions = field?.type === 'BOOLEAN' ? ['true', 'false'] : [...new Set(field?.recommendedValues)];
  const input = {
    id,
    error,
    placeholder: placeholderOf(props),
    'aria-required': required,
    onFocus: () => setFocused(true),
    onBlur: () => setFocused(false),
    ...(action !== undefined && { rightSection: action }),
  };
  return (
    <Grid gap={{ base: 4, md: 'md' }}>
      <Grid.Col span={{ base: 12, md: 5 }}>
        <label htmlFor={id} className="code" style={{ fontWeight: 600 }}>
          {name}
        </label>
        {required && (
          <Text span c="red" aria-hidden>
            {' *'}
          </Text>
        )}
        {field && (
          <Text
            size="xs"
            c="dimmed"
            lineClamp={focused ? undefined : 1}
            title={field.documentation}
            style={{ overflowWrap: 'anywhere' }}
          >
            {field.documentation || field.displayName}
          </Text>
        )}
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 7 }}>
        {field?.secret || wasMasked ? (
          <SecretField {...input} value={text} onChange={onChange} />
        ) : suggestions.length > 0 ? (
          <Autocomplete
            {...input}
            data={suggestions}
            value={text ?? ''}
            onChange={(next) => onChange(next || undefined)}
            filter={suggestions.includes(text ?? '') ? ({ options }) => options : undefined}
          />
        ) : (
          <TextField {...input} value={text} onChange={onChange} />
        )}
      </Grid.Col>
    </Grid>
  );
}
