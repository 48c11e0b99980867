import { Group, NativeSelect } from '@mantine/core';
import type { ReactNode } from 'react';
import { formatOf, sourceOffers, targetOffers, type TaskSource } from '../../contract/batch/ends/index.ts';
import { Shape } from '../../contract/fields.ts';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import { fittedTo } from '../shared/forms/shapes.ts';
import { isFields, type Fields, type JsonSchema } from '../shared/json-schema.ts';
import { useAll } from '../shared/use-all.ts';

type Side = 'source' | 'target';
const offers = { source: sourceOffers, target: targetOffers };

/** The formats of rows that a type of system offers, each with the schema of its fields. */
function formatsOf(side: Side, type: keyof typeof sourceOffers | undefined): Map<string, JsonSchema> {
  const offered = Object.entries((type && offers[side][type]) ?? {}).filter(([name]) => name !== 'binary');
  return new Map(offered.map(([name, fields]) => [name, plainSchema(Shape(fields) as JsonSchema)]));
}

/** A value that is not on offer stays on show, as it is still what would be saved. */
const optionsOf = (offered: string[], value: string): { value: string; label: string }[] =>
  [...new Set([value, ...offered])].toSorted().map((one) => ({ value: one, label: one || 'Choose…' }));

const text = (value: unknown): string => (typeof value === 'string' ? value : '');

interface EndFieldsProps {
  side: Side;
  value: unknown;
  onChange: (end: Fields) => void;
}

/** What an input reads or the output writes, with the fields that its system and format take. */
export function EndFields({ side, value, onChange }: EndFieldsProps): ReactNode {
  const systems = (useAll('systems').data?.items ?? []).filter(({ type }) => offers[side][type]);
  const typeOf = (system: string): keyof typeof sourceOffers | undefined =>
    systems.find(({ name }) => name === system)?.type;
  const implied = (end: Fields): string =>
    text(formatOf({ ...end, fileName: text(end.fileName) } as TaskSource));
  const end = isFields(value) ? value : {};
  const [system, format] = [text(end.system), implied(end)];
  const type = typeOf(system);
  const formats = formatsOf(side, type);
  const choose = (nextSystem: string, wanted: string): void => {
    const offered = formatsOf(side, typeOf(nextSystem));
    const [chosen, schema = {}] = [...offered].find(([name]) => name === wanted) ?? [...offered][0] ?? [];
    onChange({ system: nextSystem, format: chosen, ...fittedTo(schema, end) });
  };
  const schema = formats.get(format);
  return (
    <>
      <Group grow gap="xs">
        <NativeSelect
          label="System"
          withAsterisk
          data={optionsOf(
            systems.map(({ name }) => name),
            system,
          )}
          value={system}
          onChange={({ target }) => choose(target.value, format)}
        />
        <NativeSelect
          label="Format"
          withAsterisk
          disabled={formats.size === 0}
          data={optionsOf([...formats.keys()], format)}
          value={format}
          onChange={({ target }) => choose(system, target.value)}
        />
      </Group>
      {schema && (
        <SchemaFields
          key={`${type} ${format}`}
          schema={schema}
          path={[side]}
          value={end}
          errors={[]}
          // A format that only the file's name tells would change while the name is typed.
          onChange={(next) =>
            onChange(implied(next as Fields) === format ? (next as Fields) : { ...(next as Fields), format })
          }
        />
      )}
    </>
  );
}
