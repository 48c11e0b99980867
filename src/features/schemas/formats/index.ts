import type { SchemaType } from '../../../contract/schemas/schema.ts';
import { avro } from './avro.ts';
import type { Codec, Outline, SchemaFormat, SchemaText } from './format.ts';
import { jsonSchema } from './json-schema.ts';
import { protobuf } from './protobuf.ts';
import { withinTimeLimit } from '../../../platform/time-limit.ts';

const formats: Record<SchemaType, SchemaFormat> = { AVRO: avro, JSON: jsonSchema, PROTOBUF: protobuf };

/** Throws for a text that is not a schema of that type. */
export function codecOf(type: SchemaType, schemaId: number, text: SchemaText): Codec {
  return { schemaId, ...withinTimeLimit(() => formats[type].codec(schemaId, text)) };
}

/** Null for a text that a registry accepted and Heddle's parsers do not. */
export function outlineOf({ type, schema }: { type: SchemaType; schema: string }): Outline | null {
  try {
    return withinTimeLimit(() => formats[type].outline(schema));
  } catch {
    return null;
  }
}
