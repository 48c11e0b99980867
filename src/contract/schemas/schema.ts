import type { Static } from 'typebox';
import { Choice, Items, Nullable, Optional, Shape, Text, Whole } from '../fields.ts';

export const systemQuery = {
  system: Optional(Text('The Kafka system; `default` unless given.', { maxLength: 400 })),
};

export const SchemaType = Choice(['AVRO', 'JSON', 'PROTOBUF'], 'The schema language. JSON is JSON Schema.');
export type SchemaType = Static<typeof SchemaType>;

export const COMPATIBILITY_LEVELS = [
  'BACKWARD',
  'BACKWARD_TRANSITIVE',
  'FORWARD',
  'FORWARD_TRANSITIVE',
  'FULL',
  'FULL_TRANSITIVE',
  'NONE',
] as const;
export const Compatibility = Choice(COMPATIBILITY_LEVELS, 'Which changes the registry accepts.');
export type Compatibility = Static<typeof Compatibility>;

export const VersionNumber = Whole('A version of the subject.', { minimum: 1, maximum: 2 ** 31 - 1 });

export const SchemaReference = Shape({
  name: Text('What the schema calls it: an Avro full name, a $ref or an imported file.', { minLength: 1 }),
  subject: Text('The subject that holds it.', { minLength: 1 }),
  version: VersionNumber,
});
export type SchemaReference = Static<typeof SchemaReference>;

export const NewSchema = Shape(
  {
    type: Optional(SchemaType),
    schema: Text("The schema's text.", { minLength: 1, maxLength: 1_000_000 }),
    references: Optional(Items(SchemaReference, 'The schemas that it uses.', { maxItems: 200 })),
  },
  "A schema to check or register. Its type is that of the subject's latest version, else AVRO, unless given.",
);
export type NewSchema = Static<typeof NewSchema>;

export const schemaFields = {
  schemaId: Whole('The id that records carry.'),
  type: SchemaType,
  schema: Text("The schema's text, indented for reading."),
  references: Items(SchemaReference, 'The schemas that it uses.'),
};

export const SchemaField = Shape({
  path: Text('Its name, after those of the fields or messages around it: `customer.address.city`.'),
  type: Text('Its type, with whatever else affects readers: `string`, `null | long`, `repeated int32 = 4`.'),
  default: Nullable(Text('Its default as JSON; null without one.')),
  doc: Nullable(Text('Its documentation.')),
});
export type SchemaField = Static<typeof SchemaField>;

export const FieldChange = Shape({
  op: Choice(['add', 'remove', 'replace'], 'What happened to the field.'),
  path: Text('The field.'),
  from: Nullable(Text('Its type and default before.')),
  to: Nullable(Text('Its type and default after.')),
});
export type FieldChange = Static<typeof FieldChange>;
