import { NativeSelect, Stack } from '@mantine/core';
import { useMemo, type ReactNode } from 'react';
import { formatOf } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { CanvasNote } from '../dataflows/canvas-links.tsx';
import { errorOf } from '../shared/forms/field-props.ts';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import type { JsonSchema } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { offered, type Side } from './choices.ts';
import type { Wizard } from './use-wizard.ts';

function without(schema: JsonSchema, keys: string[]): JsonSchema {
  const kept = Object.entries(schema.properties ?? {}).filter(([key]) => !keys.includes(key));
  return { ...schema, properties: Object.fromEntries(kept) };
}

const isBare = ({ properties = {}, allOf, oneOf }: JsonSchema): boolean =>
  Object.keys(properties).length === 0 && !allOf && !oneOf;

function EndPanel({ side, schema, wizard }: { side: Side; schema: JsonSchema; wizard: Wizard }): ReactNode {
  const { spec, catalog, errors, edit, choose } = wizard;
  const end = spec[side];
  const formats = offered(`${side}Format`, spec, catalog).filter((format) => format !== null);
  const own = without(schema, ['system', 'format']);
  if (!end || (formats.length === 0 && isBare(own))) return null;
  const format = formatOf(end);
  // A format that only the file's name tells would change while the name is typed.
  const change = (next: typeof end): void =>
    edit({ ...spec, [side]: formatOf(next) === format ? next : { ...next, format } });
  return (
    <Panel title={side === 'source' ? `Read from ${end.system}` : `Write to ${end.system}`}>
      <Stack gap="sm">
        {formats.length > 0 && (
          <NativeSelect
            w="12rem"
            label="Format"
            withAsterisk
            data={
              format && formats.includes(format) ? formats : [{ value: '', label: 'Choose…' }, ...formats]
            }
            value={format ?? ''}
            error={errorOf({ errors, path: [side, 'format'] }, true)}
            onChange={({ target }) => choose({ ...spec, [side]: { ...end, format: target.value } })}
          />
        )}
        <SchemaFields
          wide
          schema={own}
          path={[side]}
          value={end}
          errors={errors}
          onChange={(next) => change(next as typeof end)}
        />
      </Stack>
    </Panel>
  );
}

function WorkPanel({ schema, wizard }: { schema: JsonSchema; wizard: Wizard }): ReactNode {
  const { spec, catalog, errors, edit } = wizard;
  const own = without(schema, ['source', 'target', 'operators']);
  if (isBare(own)) return null;
  return (
    <Panel title="How it loads">
      {spec.type === 'dataflow' && <CanvasNote task={wizard.creating ? undefined : spec.name} />}
      <SchemaFields
        wide
        schema={own}
        path={[]}
        value={spec}
        errors={errors}
        choices={{ system: catalog.systems.map(({ name }) => name) }}
        onChange={(next) => edit(next as TaskSpec)}
      />
    </Panel>
  );
}

/** The formats, and the form of the mapping that they choose. The selects stay while another mapping is read. */
export function DetailsStep({ wizard }: { wizard: Wizard }): ReactNode {
  const { data } = wizard.mapping;
  const schema = useMemo(() => plainSchema(data?.schema ?? {}), [data]);
  return (
    <>
      {(['source', 'target'] as const).map((side) => (
        <EndPanel key={side} side={side} schema={schema.properties?.[side] ?? {}} wizard={wizard} />
      ))}

      <Loaded query={wizard.mapping}>{() => <WorkPanel schema={schema} wizard={wizard} />}</Loaded>
    </>
  );
}
