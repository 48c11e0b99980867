import { Stack, TagsInput } from '@mantine/core';
import type { ReactNode } from 'react';
import type { TemplateBody } from '../../contract/templates.ts';
import { errorOf } from '../shared/forms/field-props.ts';
import { JsonField, readFields } from '../shared/forms/json-field.tsx';
import { withKey } from '../shared/json-schema.ts';
import type { SourceFields } from './source-form.tsx';

/** A body with its defaults, which are at `at` in a template or a task type. */
export function BodyFields<T extends TemplateBody>({
  spec,
  errors,
  onChange,
  at = [],
}: SourceFields<T> & { at?: string[] }): ReactNode {
  const errorAt = (field: string): string => errorOf({ errors, path: [...at, field] }, true);
  return (
    <Stack gap="sm">
      <JsonField
        label="Body"
        description={
          'JSON with ##placeholders##. { "$template": "name", "$parameters": {} } includes another template.'
        }
        required
        minRows={8}
        value={spec.body}
        error={errorAt('body')}
        read={(json) => json}
        onChange={(body) => onChange({ ...spec, body })}
      />
      <JsonField
        label="Defaults"
        description="A JSON object with the values that no parameter gives."
        minRows={2}
        value={spec.defaultValue}
        error={errorAt('defaultValue')}
        read={(json) => (json === undefined ? undefined : readFields(json))}
        onChange={(values) => onChange(withKey(spec, 'defaultValue', values))}
      />
      <TagsInput
        label="Secret parameters"
        description="Beside those that are named like a secret, or land in a secret field."
        placeholder="Type one and press Enter"
        value={spec.secretParameters ?? []}
        error={errorAt('secretParameters')}
        onChange={(names) =>
          onChange(withKey(spec, 'secretParameters', names.length > 0 ? names : undefined))
        }
      />
    </Stack>
  );
}
