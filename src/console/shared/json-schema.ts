/** The part of JSON Schema that forms are drawn from. */
export interface JsonSchema {
  type?: string | string[];
  title?: string;
  description?: string;
  format?: string;
  enum?: unknown[];
  default?: unknown;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  readOnly?: boolean;
  required?: string[];
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  oneOf?: JsonSchema[];
  discriminator?: { propertyName: string };
  allOf?: JsonSchema[];
  if?: JsonSchema;
  then?: JsonSchema;
  else?: JsonSchema;
  /** Hints for the form, which no validator reads. */
  options?: {
    infoText?: string;
    hidden?: boolean;
    inputAttributes?: { placeholder?: string | number };
    /** The field shows only while each of these siblings has the value, or one of the values. */
    dependencies?: Record<string, unknown>;
  };
}

export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The types that a schema allows, apart from null. */
export function typesOf({ type }: JsonSchema): string[] {
  return [type ?? []].flat().filter((name) => name !== 'null');
}

export function choicesOf(schema: JsonSchema | undefined): string[] {
  return (schema?.enum ?? []).filter((choice) => typeof choice === 'string');
}

/** A copy with one key set in its place, or removed for undefined. */
export function withKey<T extends object>(fields: T, key: string, value: unknown): T {
  const entries = Object.entries({ ...fields, [key]: value });
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined)) as T;
}
