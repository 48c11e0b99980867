import Type, { type Static, type TObject, type TProperties, type TSchema, type TUnsafe } from 'typebox';

/** What a secret reads as. Sent back, it stands for the stored value. */
export const MASK = '********';

/** A keyword that names a field. An object with that field may lack required ones, and is checked again when complete. */
export const COMPLETED_BY = 'x-completed-by';

/** A keyword for free JSON: in a file, a number that is not written as one, such as 00501 or 1.10, is text. */
export const AS_TYPED = 'x-as-typed';

type Keywords = Record<string, unknown>;

/** An object that refuses fields it does not name. */
export function Shape<P extends TProperties>(properties: P, description?: string): TObject<P> {
  return Type.Object(properties, { additionalProperties: false, ...(description && { description }) });
}

export function Text(description: string, keywords: Keywords = {}): TUnsafe<string> {
  return Type.Unsafe<string>({ type: 'string', description, ...keywords });
}

export function Whole(description: string, keywords: Keywords = {}): TUnsafe<number> {
  return Type.Unsafe<number>({ type: 'integer', description, ...keywords });
}

export function Decimal(description: string, keywords: Keywords = {}): TUnsafe<number> {
  return Type.Unsafe<number>({ type: 'number', description, ...keywords });
}

export function Flag(description: string): TUnsafe<boolean> {
  return Type.Unsafe<boolean>({ type: 'boolean', description });
}

export function Time(description: string): TUnsafe<string> {
  return Text(description, { format: 'date-time' });
}

export function HttpUrl(description: string): TUnsafe<string> {
  return Text(description, { format: 'http-url', maxLength: 2000 });
}

/** Text that is stored encrypted and read as the mask. */
export function Secret(description: string): TUnsafe<string> {
  return Text(description, { format: 'password', maxLength: 100_000 });
}

export function Choice<const V extends readonly string[]>(
  values: V,
  description: string,
): TUnsafe<V[number]> {
  return Type.Unsafe<V[number]>({ type: 'string', enum: values, description });
}

export function Anything(description: string): TUnsafe<unknown> {
  return Type.Unsafe<unknown>({ description });
}

export function Items<T extends TSchema>(
  items: T,
  description: string,
  keywords: Keywords = {},
): TUnsafe<Static<T>[]> {
  return Type.Unsafe<Static<T>[]>({ type: 'array', items, description, ...keywords });
}

export function Dictionary<T extends TSchema>(
  values: T,
  description: string,
  keywords: Keywords = {},
): TUnsafe<Record<string, Static<T>>> {
  return Type.Unsafe({ type: 'object', additionalProperties: values, description, ...keywords });
}

/** Widens `type` instead of using `anyOf`, so that one mistake gives one error. */
export function Nullable<T extends TSchema>(schema: T): TUnsafe<Static<T> | null> {
  const { type, enum: values } = schema as { type?: string | string[]; enum?: unknown[] };
  return Type.Unsafe({
    ...schema,
    type: [type ?? 'object', 'null'].flat(),
    ...(values && { enum: [...values, null] }),
  });
}

/** A count that is null when unknown. */
export function Count(description: string): TUnsafe<number | null> {
  return Nullable(Whole(description, { minimum: 0 }));
}

/** One of several shapes, told apart by the field `tag`, which is a `Choice` in each. */
export function Tagged<const V extends readonly TObject[]>(
  tag: string,
  variants: V,
  description: string,
): TUnsafe<Static<V[number]>> {
  return Type.Unsafe({
    type: 'object',
    required: [tag],
    discriminator: { propertyName: tag },
    oneOf: variants,
    description,
  });
}

/** Makes `config` follow the schema of the shape's `type`. */
export function ConfiguredByType<T extends TObject>(shape: T, configs: Record<string, TSchema>): T {
  const allOf = Object.entries(configs).map(([type, config]) => ({
    if: { properties: { type: { const: type } }, required: ['type'] },
    // oxlint-disable-next-line unicorn/no-thenable -- JSON Schema's keyword
    then: { properties: { config } },
  }));
  return { ...shape, allOf };
}

/** An object whose schema is chosen elsewhere, as by `ConfiguredByType`. */
export function Fields<T>(description: string): TUnsafe<T> {
  return Type.Unsafe<T>({ type: 'object', description });
}

export const Optional = Type.Optional;
