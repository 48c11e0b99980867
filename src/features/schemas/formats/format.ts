import type { FieldError } from '../../../contract/problem.ts';
import type { SchemaField } from '../../../contract/schemas/schema.ts';

/** What a schema's own text says, without the schemas that it refers to. */
export interface Outline {
  /** The names that a producer may derive a subject from, the main one first. */
  recordNames: string[];
  namespace: string | null;
  fields: SchemaField[];
}

export interface SchemaText {
  schema: string;
  /** Every schema that it needs, each after those that it needs itself. */
  imports: { name: string; schema: string }[];
}

export interface Decoded {
  /** Plain JSON data. */
  value: unknown;
  messageType: string | null;
  exactJson: string | null;
}

/** Reads and writes whole keys or values, schema id included. */
export interface Codec {
  schemaId: number;
  format: 'avro' | 'json-schema' | 'protobuf';
  /** `bytes` must name this codec's schema id. */
  decode(bytes: Buffer): Promise<Decoded>;
  /** Takes what `decode` or `parseExact` gives. Throws a Mismatch for a value that the schema does not allow. */
  encode(value: unknown, messageType?: string): Promise<Buffer>;
}

/** Both functions throw for text that is not a schema of this language. */
export interface SchemaFormat {
  outline(schema: string): Outline;
  codec(schemaId: number, text: SchemaText): Omit<Codec, 'schemaId'>;
}

/** A value cannot be written as asked. Paths are relative to the value. */
export class Mismatch extends Error {
  readonly errors: FieldError[];

  constructor(errors: FieldError[]) {
    super(errors.map(({ path, message }) => `${path} ${message}`.trim()).join('; '));
    this.errors = errors;
  }

  static at(path: string, message: string): Mismatch {
    return new Mismatch([{ path, message }]);
  }
}
