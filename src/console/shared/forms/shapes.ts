import { choicesOf, isFields, withKey, type Fields, type JsonSchema } from '../json-schema.ts';

/** The field that tells the variants of a `oneOf` apart. */
function tagOf({ discriminator, oneOf }: JsonSchema): string | undefined {
  const tells = (key: string): boolean => oneOf!.every((one) => choicesOf(one.properties?.[key]).length > 0);
  return discriminator?.propertyName ?? Object.keys(oneOf?.[0]?.properties ?? {}).find(tells);
}

/** Whether the schema is of an object whose fields it names. */
export function hasFields(schema: JsonSchema): boolean {
  return Boolean(schema.properties ?? tagOf(schema) ?? schema.allOf?.some(hasFields));
}

/** Knows the conditions that choose a form: fields that are there, and their values. */
function holds({ required = [], properties = {} }: JsonSchema, fields: Fields): boolean {
  const allows = ([key, field]: [string, JsonSchema]): boolean =>
    fields[key] === undefined || (field.enum?.includes(fields[key]) ?? true);
  return required.every((key) => fields[key] !== undefined) && Object.entries(properties).every(allows);
}

interface Shape {
  properties: Record<string, JsonSchema>;
  required: string[];
}

function variantOf(schema: JsonSchema, tag: string, fields: Fields): JsonSchema {
  const variants = schema.oneOf ?? [];
  const tagsOf = (variant: JsonSchema): string[] => choicesOf(variant.properties?.[tag]);
  const { properties, required = [] } =
    variants.find((one) => tagsOf(one).includes(fields[tag] as string)) ?? {};
  const choice = { ...properties?.[tag], enum: variants.flatMap(tagsOf) };
  return {
    properties: { [tag]: choice, ...withKey(properties ?? {}, tag, undefined) },
    required: [tag, ...required],
  };
}

/** The fields that an object has, given those of its values that choose a variant or meet an `if`. */
export function shapeOf(schema: JsonSchema, fields: Fields): Shape {
  const tag = tagOf(schema);
  const branch = schema.if && (holds(schema.if, fields) ? schema.then : schema.else);
  const parts = [tag && variantOf(schema, tag, fields), branch, ...(schema.allOf ?? [])];
  const shape = { properties: { ...schema.properties }, required: [...(schema.required ?? [])] };
  for (const part of parts) {
    if (!part) continue;
    const { properties, required } = shapeOf(part, fields);
    shape.required.push(...required);
    for (const [key, field] of Object.entries(properties))
      shape.properties[key] = { ...shape.properties[key], ...field };
  }
  return shape;
}

/** Whether the field is an object whose own fields depend on a choice that has not been made. */
export function isUndecided(schema: JsonSchema, key: string, field: JsonSchema): boolean {
  const described = [schema, ...(schema.allOf ?? [])].some(({ then }) =>
    hasFields(then?.properties?.[key] ?? {}),
  );
  return described && !hasFields(field);
}

function startOf(field: JsonSchema, required: boolean): unknown {
  if (field.default !== undefined && (field.enum?.includes(field.default) ?? true)) return field.default;
  if (!required) return undefined;
  if (hasFields(field)) return blankOf(field);
  return field.enum?.length === 1 || field.options?.hidden ? field.enum?.[0] : undefined;
}

/** What a new object starts with: its defaults, its required sections, and each choice that the user has no say in. */
export function blankOf(schema: JsonSchema): Fields {
  return fittedTo(schema, {});
}

/** Moves values to another schema: those that it has no place for go, and the rest lie over its blank. */
export function fittedTo(schema: JsonSchema, fields: Fields): Fields {
  const { properties, required } = shapeOf(schema, fields);
  const entries = Object.entries(properties).map(([key, field]) => {
    const value = fields[key];
    if (isFields(value) && hasFields(field)) {
      const tag = tagOf(field);
      const own = shapeOf(field, value).properties;
      // An optional section goes as a whole if what it chose is no longer offered.
      const choice = tag ?? Object.keys(own).find((name) => own[name]!.enum?.length === 1);
      const lost = choice !== undefined && choice in value && !own[choice]!.enum!.includes(value[choice]);
      return [key, lost && !required.includes(key) ? undefined : fittedTo(field, value)];
    }
    const fits = value !== undefined && (field.enum?.includes(value) ?? true);
    return [key, fits ? value : startOf(field, required.includes(key))];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Fields;
}

/** Sets one field. If that chooses other fields, the values move to them. Otherwise keys that the schema lacks are kept. */
export function withField(schema: JsonSchema, fields: Fields, key: string, value: unknown): Fields {
  const next = withKey(fields, key, value);
  const [before, after] = [fields, next].map((one) => JSON.stringify(shapeOf(schema, one).properties));
  return before === after ? next : withKey(fittedTo(schema, next), key, value);
}
