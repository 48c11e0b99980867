import type { SchemaType } from '../../../contract/schemas/schema.ts';
import { avro } from './avro.ts';
import type { Outline, SchemaFormat } from './format.ts';
import { jsonSchema } from './json-schema.ts';
import { protobuf } from './protobuf.ts';

export const formats: Record<SchemaType, SchemaFormat> = { AVRO: avro, JSON: jsonSchema, PROTOBUF: protobuf };

/** Null for a text that a registry accepted and Heddle's parsers do not. */
export function outlineOf({ type, schema }: { type: SchemaType; schema: string }): Outline | null {
  try {
    return formats[type].outline(schema);
  } catch {
    return null;
  }
}
