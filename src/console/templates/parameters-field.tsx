import type { ReactNode } from 'react';
import type { Placeholder } from '../../contract/templates.ts';
import { JsonField, readFields } from '../shared/forms/json-field.tsx';
import type { Fields } from '../shared/json-schema.ts';

/** An empty text for each parameter that must be given. */
export function blankParameters(placeholders: Placeholder[] = []): Fields {
  return Object.fromEntries(placeholders.flatMap(({ name, required }) => (required ? [[name, '']] : [])));
}

export function ParametersField(props: { value: Fields; onChange: (value: Fields) => void }): ReactNode {
  return (
    <JsonField
      label="Parameters"
      description="A JSON object. Nothing is saved."
      read={(json) => readFields(json ?? {})}
      {...props}
    />
  );
}
