import { readFields } from '../../contract/batch/ends/formats.ts';
import { targetOffers } from '../../contract/batch/ends/index.ts';
import { entityKind, type EntitySpec } from '../../contract/landing/entity.ts';
import type { SystemType } from '../../contract/systems.ts';
import type { JsonSchema } from '../shared/json-schema.ts';

const own = (entityKind.spec as JsonSchema).properties!;

/** The schema with the fields that apply, and with any other that has a value, so that it can be cleared. */
function narrowed(schema: JsonSchema, applying: object, value: object = {}): JsonSchema {
  const left = Object.entries(schema.properties!).filter(([key]) => key in value && !(key in applying));
  return { ...schema, properties: { ...applying, ...Object.fromEntries(left) } };
}

/** An entity's options as its format has them, and its target as the type of that system has it. */
export function entityFields(
  { format, options, target }: Partial<EntitySpec>,
  systems: { name: string; type: SystemType }[],
): Record<string, JsonSchema> {
  const { columns, ...reading } =
    ((format && readFields[format]) as Record<string, unknown> | undefined) ?? {};
  const type = systems.find(({ name }) => name === target?.system)?.type;
  const offers: Record<string, object> = (type && targetOffers[type]) ?? {};
  const formats = Object.keys(offers);
  const { system, format: targetFormat } = own.target!.properties!;
  const writing = {
    system,
    ...(formats.length > 1 && { format: { ...targetFormat, enum: formats } }),
    ...(offers[target?.format ?? ''] ?? offers.jsonl ?? offers[formats[0] ?? '']),
  };
  return {
    options: narrowed(own.options!, reading, options),
    target: { ...narrowed(own.target!, writing, target), description: 'Where to load its files.' },
  };
}
