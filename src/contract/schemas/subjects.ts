import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import {
  Compatibility,
  FieldChange,
  NewSchema,
  SchemaField,
  schemaFields,
  SchemaType,
  systemQuery,
  VersionNumber,
} from './schema.ts';

const SubjectName = Text("The subject's name.");
const SystemQuery = Shape(systemQuery);

const TopicLink = Shape({
  topic: Text('A topic that exists.'),
  part: Choice(['key', 'value'], 'The part of its records that the subject describes.'),
  strategy: Choice(
    ['topic', 'topic-record', 'record'],
    'How the subject is named: `<topic>-value`, `<topic>-<record>`, or by the record alone.',
  ),
});
export type TopicLink = Static<typeof TopicLink>;

const SubjectSummary = Shape({
  system: Text('The Kafka system whose registry holds it.'),
  subject: SubjectName,
  type: Nullable(SchemaType),
  version: Nullable(Whole('Its latest version; null until that has been read.')),
  schemaId: Nullable(Whole('The id of its latest version.')),
  recordName: Nullable(Text('The full name of its record or first message, or its title.')),
  topics: Items(TopicLink, 'The topics that use it.'),
  updateDate: Time('When Heddle first saw its latest version.'),
});
export type SubjectSummary = Static<typeof SubjectSummary>;

const Subject = Shape({
  ...SubjectSummary.properties,
  versions: Nullable(Items(VersionNumber, 'Its versions, oldest first.')),
  compatibility: Nullable(Compatibility),
  error: Nullable(Text('Why the registry could not be asked. `versions` and `compatibility` are then null.')),
});
export type Subject = Static<typeof Subject>;

const SubjectQuery = Shape({
  ...listQuery(['subject', 'type', 'version', 'schemaId', 'updateDate']),
  ...systemQuery,
  type: Optional(SchemaType),
  topic: Optional(Text('Keeps the subjects that this topic uses.', { maxLength: 249 })),
});
export type SubjectQuery = Static<typeof SubjectQuery>;

const FoundField = Shape({
  path: SchemaField.properties.path,
  type: SchemaField.properties.type,
  system: SubjectSummary.properties.system,
  subject: SubjectName,
  topics: Items(Text('A topic.'), 'The topics that use the subject.'),
});
export type FoundField = Static<typeof FoundField>;

const FieldQuery = Shape({ ...listQuery(['path', 'type', 'subject']), ...systemQuery });
export type FieldQuery = Static<typeof FieldQuery>;

const SubjectAndVersion = Shape({ subject: SubjectName, version: VersionNumber });

const SubjectVersion = Shape({
  ...SubjectAndVersion.properties,
  ...schemaFields,
  fields: Nullable(Items(SchemaField, 'Its fields, flattened; null if the text could not be parsed.')),
  referencedBy: Items(SubjectAndVersion, 'The versions that refer to this one.'),
});
export type SubjectVersion = Static<typeof SubjectVersion>;

const SchemaById = Shape({
  ...schemaFields,
  versions: Items(SubjectAndVersion, 'Where it is registered.'),
});
export type SchemaById = Static<typeof SchemaById>;

const FieldChanges = Nullable(
  Items(FieldChange, 'The fields that differ; null if a text could not be parsed.'),
);

const SchemaDiff = Shape({
  from: Shape({ version: VersionNumber, ...schemaFields }, 'The older version.'),
  to: Shape({ version: VersionNumber, ...schemaFields }, 'The newer version.'),
  changes: FieldChanges,
});
export type SchemaDiff = Static<typeof SchemaDiff>;

const TopicUsage = Shape({
  ...TopicLink.properties,
  through: Nullable(Text("The topic's own subject, when it uses this one by a reference.")),
  readers: Items(Text('A name.'), 'The jobs that read the topic.'),
  writers: Items(Text('A name.'), 'The jobs that write it.'),
  groups: Items(Text('A name.'), 'Its consumer groups.'),
});
export type TopicUsage = Static<typeof TopicUsage>;

const Usage = Items(TopicUsage, 'The topics that use the subject, and who would notice a change.');

const SchemaCheck = Shape({
  compatible: Flag("Whether it meets the subject's compatibility level."),
  compatibility: Compatibility,
  messages: Items(Text('A reason.'), 'Why it does not.'),
  latestVersion: Nullable(Whole('The version it was compared with; null for a new subject.')),
  existingVersion: Nullable(Whole('The version that already holds this very schema.')),
  changes: FieldChanges,
  usage: Usage,
});
export type SchemaCheck = Static<typeof SchemaCheck>;

const Registered = Shape({
  ...SubjectAndVersion.properties,
  schemaId: schemaFields.schemaId,
  created: Flag('False if the subject held this schema already.'),
});
export type Registered = Static<typeof Registered>;

export const subjectOperations = operationGroup('subjects', {
  list: {
    method: 'GET',
    path: '/subjects',
    summary: 'List subjects',
    permission: 'view',
    query: SubjectQuery,
    response: PageOf(SubjectSummary),
  },
  fields: {
    method: 'GET',
    path: '/schema-fields',
    summary: 'Find the fields of schemas by name, with their topics',
    description: "It looks in the first 2,000 fields of each subject's latest version.",
    permission: 'view',
    query: FieldQuery,
    response: PageOf(FoundField),
  },
  get: {
    method: 'GET',
    path: '/subjects/{subject}',
    summary: 'Read one subject',
    permission: 'view',
    query: SystemQuery,
    response: Subject,
  },
  version: {
    method: 'GET',
    path: '/subjects/{subject}/versions/{version}',
    summary: 'Read one version: a number, or `latest`',
    permission: 'view',
    query: SystemQuery,
    response: SubjectVersion,
  },
  diff: {
    method: 'GET',
    path: '/subjects/{subject}/diff',
    summary: 'Compare two versions',
    description: '`to` is the latest version and `from` the one before it, unless given.',
    permission: 'view',
    query: Shape({ ...systemQuery, from: Optional(VersionNumber), to: Optional(VersionNumber) }),
    response: SchemaDiff,
  },
  usage: {
    method: 'GET',
    path: '/subjects/{subject}/usage',
    summary: 'List the topics that use a subject, with their jobs and groups',
    permission: 'view',
    query: SystemQuery,
    response: PageOf(TopicUsage),
  },
  check: {
    method: 'POST',
    path: '/subjects/{subject}/check',
    summary: 'Check a schema before registering it',
    description: 'Changes nothing. A schema that does not parse is 422.',
    permission: 'view',
    query: SystemQuery,
    body: NewSchema,
    response: SchemaCheck,
  },
  register: {
    method: 'POST',
    path: '/subjects/{subject}/versions',
    summary: 'Register a schema',
    description: 'An incompatible schema is 409, with the reasons.',
    permission: 'edit',
    query: SystemQuery,
    body: NewSchema,
    response: Registered,
    status: 201,
  },
  setCompatibility: {
    method: 'PUT',
    path: '/subjects/{subject}/compatibility',
    summary: "Set a subject's compatibility level",
    permission: 'edit',
    query: SystemQuery,
    body: Shape({ compatibility: Compatibility }),
    response: Subject,
  },
  delete: {
    method: 'DELETE',
    path: '/subjects/{subject}',
    summary: 'Delete a subject',
    description: "The registry's soft delete: records already written can still be decoded.",
    permission: 'edit',
    query: Shape({ ...systemQuery, force: Optional(Flag('Deletes it even though a topic uses it.')) }),
  },
  schema: {
    method: 'GET',
    path: '/schemas/{id}',
    summary: 'Read the schema that an id stands for',
    permission: 'view',
    query: SystemQuery,
    response: SchemaById,
  },
});
