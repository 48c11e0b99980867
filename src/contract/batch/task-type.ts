import type { Static } from 'typebox';
import { Anything, Choice, Fields, Flag, Items, Nullable, Optional, Shape, Text } from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { FieldError } from '../problem.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from '../resource.ts';
import { SystemType } from '../systems.ts';
import { templateFields } from '../templates.ts';
import { Format } from './ends/index.ts';

const EngineType = Choice(['embedded', 'flink'], 'The type of engine that runs it.');

const Combination = Shape({
  engineType: EngineType,
  sourceType: Nullable(SystemType),
  sourceFormat: Nullable(Format),
  targetType: Nullable(SystemType),
  targetFormat: Nullable(Format),
});
/** What a mapping allows. Null stands for an end, or a format, that the task does not have. */
export type Combination = Static<typeof Combination>;

const schema = Fields<Record<string, unknown>>(
  "The JSON Schema that checks a task, and draws its form: for a built-in type the task's own fields, else its `document`.",
);
const template = Shape(
  templateFields,
  "Turns a task's `document`, as its parameters, into the fields of a built-in task, `type` among them.",
);

const Mapping = Shape({ ...Combination.properties, schema });
export type Mapping = Static<typeof Mapping>;

const UserMapping = Shape({
  engineType: Optional(EngineType),
  sourceType: Optional(Nullable(SystemType)),
  sourceFormat: Optional(Nullable(Format)),
  targetType: Optional(Nullable(SystemType)),
  targetFormat: Optional(Nullable(Format)),
  schema,
  template,
});
export type UserMapping = Static<typeof UserMapping>;

/** What a user's mapping means by a part that it leaves out. */
export const NO_ENDS = {
  engineType: 'embedded',
  sourceType: null,
  sourceFormat: null,
  targetType: null,
  targetFormat: null,
} as const;

const MAPPINGS = 'The combinations that it allows.';

const TaskTypeSpec = Shape({
  ...commonSpecFields,
  mappings: Items(UserMapping, MAPPINGS, { minItems: 1, maxItems: 100 }),
});
export type TaskTypeSpec = Static<typeof TaskTypeSpec>;

const TaskType = Shape({
  ...commonViewFields,
  builtIn: Flag('Whether it comes with Heddle. Its schemas are then only in its list of mappings.'),
  mappings: Items(
    Shape({ ...Combination.properties, schema: Optional(schema), template: Optional(template) }),
    MAPPINGS,
  ),
});
export type TaskType = Static<typeof TaskType>;

export const taskTypeKind = {
  kind: 'TaskType',
  collection: 'task-types',
  noun: 'task type',
  spec: TaskTypeSpec,
  view: TaskType,
  filters: {},
  sortable: ['name', 'updateDate'],
  permission: 'edit',
} as const;

const MappingQuery = Shape({
  ...pagingQuery,
  engineType: Optional(EngineType),
  sourceType: Optional(SystemType),
  sourceFormat: Optional(Format),
  targetType: Optional(SystemType),
  targetFormat: Optional(Format),
});

const ownOperations = operationGroup('task-types', {
  mappings: {
    method: 'GET',
    permission: 'view',
    path: '/task-types/{name}/mappings',
    summary: 'List its mappings, with their schemas',
    query: MappingQuery,
    response: PageOf(Mapping),
  },
  validate: {
    method: 'POST',
    path: '/validate',
    summary: 'Check a document against a JSON Schema of draft-04, draft-07 or 2020-12',
    permission: 'view',
    body: Shape({
      schema: Fields<Record<string, unknown>>('The schema.'),
      document: Anything('What to check.'),
    }),
    response: Shape({
      valid: Flag('Whether the document fits.'),
      errors: Items(
        Shape({ ...FieldError.properties, keyword: Text("The schema's keyword that it breaks.") }),
        'Where it does not.',
      ),
    }),
  },
});

export const taskTypeOperations = { ...resourceOperations(taskTypeKind), ...ownOperations };
