import { invalidField } from '../../platform/errors.ts';
import { chooseSchema } from '../records/index.ts';
import { encodeJson, isObject, Mismatch, parseExact, type Schemas } from '../schemas/index.ts';
import { AvroFields } from './avro-fields.ts';

type Row = Record<string, unknown>;

/** Throws a Mismatch for a row that the topic's schemas do not allow. */
export type RowWriter = (line: Buffer) => Promise<{ key: Buffer | null; value: Buffer }>;

interface Place {
  system: string;
  topic: string;
}

interface Encoder {
  /** False for a schema of one bare value, as a key's may be. */
  hasFields: boolean;
  encode(value: unknown): Promise<Buffer>;
}

/** Null if the topic has no schema for that part. */
async function encoderOf(schemas: Schemas, place: Place, part: 'key' | 'value'): Promise<Encoder | null> {
  const chosen = await chooseSchema(schemas, { ...place, part }, {}).catch((error: unknown) => {
    throw error instanceof Mismatch
      ? invalidField('/target/topic', `has several ${part} subjects, so it is unclear which to write with`)
      : error;
  });
  if (!chosen) return null;
  const { codec } = chosen;
  const { schemaId } = codec;
  const registry = await schemas.registries.get(place.system);
  const fields = await AvroFields.of(registry, schemaId);
  const isBareJson = async (): Promise<boolean> =>
    codec.format === 'json-schema' &&
    !(await registry.client.schema(schemaId))?.schema.includes('"properties"');
  return {
    hasFields: fields ? fields.columns.length > 0 : !(await isBareJson()),
    encode(value) {
      if (isObject(value)) fields?.timesToNumbers(value);
      return codec.encode(value);
    },
  };
}

async function keyOf(row: Row, columns: string[], schema: Encoder | null): Promise<Buffer | null> {
  const missing = columns.find((column) => !Object.hasOwn(row, column));
  if (missing !== undefined) throw invalidField('/target/key', `the rows have no column "${missing}"`);
  if (columns.length > 1 || schema?.hasFields) {
    const key = Object.fromEntries(columns.map((column) => [column, row[column]]));
    return schema ? schema.encode(key) : encodeJson(key);
  }
  const key = row[columns[0]!];
  if (key === null) return null;
  return schema ? schema.encode(key) : typeof key === 'string' ? Buffer.from(key) : encodeJson(key);
}

/** Encodes JSON Lines with the topic's latest schemas. Without one, a line is the value as it stands. */
export async function rowWriter(
  schemas: Schemas,
  place: Place,
  key: string[] | undefined,
): Promise<RowWriter> {
  const [valueSchema, keySchema] = await Promise.all([
    encoderOf(schemas, place, 'value'),
    key ? encoderOf(schemas, place, 'key') : null,
  ]);
  if (!key && !valueSchema) return (value) => Promise.resolve({ key: null, value });
  return async (line) => {
    const row = parseExact(line.toString()) as Row;
    return {
      key: key ? await keyOf(row, key, keySchema) : null,
      value: valueSchema ? await valueSchema.encode(row) : line,
    };
  };
}
