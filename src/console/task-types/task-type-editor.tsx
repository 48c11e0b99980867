import { Button, Group, NativeSelect, SimpleGrid, Stack } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import {
  NO_ENDS,
  taskTypeKind,
  type TaskTypeSpec,
  type UserMapping,
} from '../../contract/batch/task-type.ts';
import { EditPage } from '../shared/forms/edit-page.tsx';
import { errorOf } from '../shared/forms/field-props.ts';
import { JsonField, readFields } from '../shared/forms/json-field.tsx';
import type { Snapshot } from '../shared/forms/use-draft.ts';
import type { JsonSchema } from '../shared/json-schema.ts';
import { Page, Panel } from '../shared/page.tsx';
import { BodyFields } from '../templates/body-fields.tsx';
import { SourceForm, type SourceFields } from '../templates/source-form.tsx';
import { parts, titles } from './parts.ts';

const taskTypes = { label: 'Task types', to: '/task-types' };
const partSchemas = (taskTypeKind.spec as JsonSchema).properties!.mappings!.items!.properties!;

const BLANK: UserMapping = {
  ...NO_ENDS,
  schema: { type: 'object', required: [], properties: {} },
  template: { body: { type: 'copy', source: {}, target: {} } },
};

function MappingFields({
  spec,
  errors,
  onChange,
  at,
}: SourceFields<UserMapping> & { at: string[] }): ReactNode {
  return (
    <Stack gap="sm">
      <SimpleGrid cols={{ base: 2, md: parts.length }}>
        {parts.map((part) => (
          <NativeSelect
            key={part}
            label={titles[part]}
            data={(partSchemas[part]!.enum as (string | null)[]).map((value) => ({
              value: value ?? '',
              label: value ?? 'none',
            }))}
            value={spec[part] ?? ''}
            onChange={({ target }) => onChange({ ...spec, [part]: target.value || null })}
          />
        ))}
      </SimpleGrid>
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: 'start' }}>
        <JsonField
          label="Schema"
          description="Checks a task's document and draws its form: JSON Schema of draft-04, draft-07 or 2020-12. The document's fields are the parameters of the body, which gives a built-in task."
          required
          minRows={8}
          maxRows={32}
          value={spec.schema}
          error={errorOf({ errors, path: [...at, 'schema'] }, true)}
          read={readFields}
          onChange={(schema) => onChange({ ...spec, schema })}
        />
        <BodyFields
          spec={spec.template}
          errors={errors}
          at={[...at, 'template']}
          onChange={(template) => onChange({ ...spec, template })}
        />
      </SimpleGrid>
    </Stack>
  );
}

function Mappings({ spec, errors, onChange }: SourceFields<TaskTypeSpec>): ReactNode {
  const { mappings } = spec;
  const change = (next: UserMapping[]): void => onChange({ ...spec, mappings: next });
  return (
    <>
      {mappings.map((mapping, index) => (
        <Panel
          key={index}
          title={`Mapping ${index + 1}`}
          actions={
            mappings.length > 1 && (
              <Button variant="subtle" color="red" onClick={() => change(mappings.toSpliced(index, 1))}>
                Remove
              </Button>
            )
          }
        >
          <MappingFields
            spec={mapping}
            errors={errors}
            at={['mappings', String(index)]}
            onChange={(next) => change(mappings.with(index, next))}
          />
        </Panel>
      ))}
      <Group>
        <Button
          variant="default"
          leftSection={<IconPlus size={14} />}
          onClick={() => change([...mappings, mappings.at(-1)!])}
        >
          Add a mapping
        </Button>
      </Group>
    </>
  );
}

const editor = (snapshot: Snapshot<TaskTypeSpec>): ReactNode => (
  <SourceForm kind={taskTypeKind} snapshot={snapshot}>
    {(fields) => <Mappings {...fields} />}
  </SourceForm>
);

export function NewTaskTypePage(): ReactNode {
  return (
    <Page title="New task type" parents={[taskTypes]}>
      {editor({ spec: { name: '', mappings: [BLANK] } })}
    </Page>
  );
}

export function EditTaskTypePage(): ReactNode {
  return (
    <EditPage kind={taskTypeKind} parent={taskTypes}>
      {editor}
    </EditPage>
  );
}
