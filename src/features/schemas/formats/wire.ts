import { SchemaRegistry, SchemaType } from '@kafkajs/confluent-schema-registry';
import type { Schema } from '@kafkajs/confluent-schema-registry/dist/@types.js';

/** A zero byte and the schema id come before the data. */
const PREFIX_BYTES = 5;

/** The schema that a key or value names, if it starts as Confluent's wire format does. */
export function schemaIdOf(bytes: Buffer): number | null {
  return bytes.length >= PREFIX_BYTES && bytes[0] === 0 ? bytes.readInt32BE(1) : null;
}

export interface Wire<T> {
  encode(value: T): Promise<Buffer>;
  decode(bytes: Buffer): Promise<T>;
}

/**
 * Confluent's wire format for one schema. The library is handed the compiled schema, so it never calls its `host`:
 * left to itself it would round longs, ignore Protobuf's message indexes and bypass the system's TLS settings.
 */
export function wireFormat<T>(
  schemaId: number,
  type: keyof typeof SchemaType,
  serializer: { toBuffer(value: T): Buffer; fromBuffer(data: Buffer): T },
): Wire<T> {
  const registry = new SchemaRegistry({ host: 'unused:' });
  const schema = {
    toBuffer: (value) => serializer.toBuffer(value as T),
    fromBuffer: (data) => serializer.fromBuffer(data),
    isValid: () => true,
  } satisfies Schema;
  registry.cache.setSchema(schemaId, SchemaType[type], schema);
  return {
    encode: (value) => registry.encode(schemaId, value),
    decode: (bytes) => registry.decode(bytes) as Promise<T>,
  };
}
