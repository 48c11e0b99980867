import avsc, { type ForSchemaOptions, type Schema, type Type } from 'avsc';
import { isObject, mapValues, parseExact } from './exact-json.ts';
import type { SchemaText } from './format.ts';

const { types } = avsc;

/** Items beyond one per byte that a record may hold. Only nulls and empty records take no bytes. */
const EMPTY_ITEMS = 10_000;

const OPTIONS = { wrapUnions: true, omitRecordMethods: true, noAnonymousTypes: true };

export interface AvroType {
  /** Its unions are wrapped and its longs are bigints. */
  type: Type;
  /** The bytes and fixed types that hold decimals. */
  decimals: Map<Type, { precision: number; scale: number }>;
}

/** avsc's cursor over one record, and our count of the items read from it. */
interface Tap {
  buf: Buffer;
  items?: number;
  readLong(): number;
  readString(): string;
}

type Readable = Type & { _read(tap: Tap): unknown };

/** avsc believes any item count, so a few broken bytes would have it fill memory. */
function readItems<T>(tap: Tap, readItem: () => T): T[] {
  const items: T[] = [];
  for (let count = tap.readLong(); count !== 0; count = tap.readLong()) {
    // A negative count is followed by the block's size.
    if (count < 0) tap.readLong();
    tap.items = (tap.items ?? 0) + Math.abs(count);
    if (!(tap.items <= tap.buf.length + EMPTY_ITEMS)) throw new Error('more items than the bytes can hold');
    for (let left = Math.abs(count); left >= 1; left--) items.push(readItem());
  }
  return items;
}

class BoundedArray extends types.ArrayType {
  _read(tap: Tap): unknown[] {
    return readItems(tap, () => (this.itemsType as Readable)._read(tap));
  }
}

class BoundedMap extends types.MapType {
  _read(tap: Tap): unknown {
    return Object.fromEntries(
      readItems(tap, () => [tap.readString(), (this.valuesType as Readable)._read(tap)] as const),
    );
  }
}

function exactLong(): Type {
  return types.LongType.__with({
    fromBuffer: (bytes: Buffer) => bytes.readBigInt64LE(),
    toBuffer: (long: bigint) => {
      const bytes = Buffer.alloc(8);
      bytes.writeBigInt64LE(long);
      return bytes;
    },
    fromJSON: BigInt,
    toJSON: String,
    isValid: (long: unknown) => typeof long === 'bigint',
    compare: (a: bigint, b: bigint) => Math.sign(Number(a - b)),
  });
}

function build(schemas: unknown[]): AvroType {
  const decimals: AvroType['decimals'] = new Map();
  const typeHook = (schema: Schema, options: ForSchemaOptions): Type | undefined => {
    const given: unknown = schema;
    const { type: kind, logicalType, precision, scale = 0 } = isObject(given) ? given : { type: given };
    if (kind === 'long') return exactLong();
    if (kind === 'array') return new BoundedArray(schema, options);
    if (kind === 'map') return new BoundedMap(schema, options);
    if (logicalType !== 'decimal' || (kind !== 'bytes' && kind !== 'fixed')) return undefined;
    const type = kind === 'bytes' ? new types.BytesType() : new types.FixedType(schema, options);
    decimals.set(type, { precision: Number(precision ?? Infinity), scale: Number(scale) });
    return type;
  };
  const registry = {};
  const built = schemas.map((schema) =>
    avsc.Type.forSchema(schema as Schema, { ...OPTIONS, registry, typeHook }),
  );
  return { type: built.at(-1)!, decimals };
}

function withoutDefaults(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(withoutDefaults);
  if (!isObject(schema)) return schema;
  return mapValues(schema, (value, key) => (key === 'default' ? undefined : withoutDefaults(value)));
}

export function parseAvro(schema: string): unknown {
  return parseExact(schema, (digits) => (/^-?\d+$/.test(digits) ? digits : Number(digits)));
}

export function avroType({ schema, imports }: SchemaText): AvroType {
  const schemas = [...new Set([...imports.map((text) => text.schema), schema])].map(parseAvro);
  try {
    return build(schemas);
  } catch {
    // Java writes with schemas whose defaults avsc refuses, and reading needs no default.
    return build(schemas.map(withoutDefaults));
  }
}
