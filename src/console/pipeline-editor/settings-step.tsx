import type { ReactNode } from 'react';
import { PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import type { JsonSchema } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { useAll } from '../shared/use-all.ts';
import type { StepProps } from './steps.ts';

const { mode, maxBadRows, retentionDays, deletes, topicPrefix, engine, description, namespace, labels } =
  PipelineSpec.properties;
const common = { description, namespace, labels };
const schemaOf = (properties: object): JsonSchema => ({ type: 'object', properties }) as JsonSchema;
const forNew = schemaOf({ mode, deletes, maxBadRows, retentionDays, topicPrefix, engine, ...common });
const forStored = schemaOf({ mode, maxBadRows, retentionDays, ...common });

export function SettingsStep({ spec, stored, errors, onChange }: StepProps): ReactNode {
  const engines = useAll('engines').data?.items.filter(({ type }) => type === 'connect') ?? [];
  return (
    <Panel>
      <SchemaFields
        wide
        schema={stored ? forStored : forNew}
        path={[]}
        value={spec}
        errors={errors}
        choices={{ engine: engines.map(({ name }) => name) }}
        onChange={(next) => onChange(next as PipelineSpec)}
      />
    </Panel>
  );
}
