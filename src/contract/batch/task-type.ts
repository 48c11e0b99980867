import type { Static } from 'typebox';
import { Anything, Choice, Fields, Flag, Items, Nullable, Optional, Shape, Text } from '../fields.ts';
import { listQuery, PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { FieldError } from '../problem.ts';
import { SystemType } from '../systems.ts';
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

const Mapping = Shape({
  ...Combination.properties,
  schema: Fields<Record<string, unknown>>(
    "The JSON Schema that checks the task's own fields, and draws its form.",
  ),
});
export type Mapping = Static<typeof Mapping>;

const TaskType = Shape({
  name: Text("What a task's `type` names."),
  description: Nullable(Text('What its tasks do.')),
  builtIn: Flag('Whether it comes with Heddle.'),
  mappings: Items(Combination, 'The combinations that it allows.'),
});
export type TaskType = Static<typeof TaskType>;

const MappingQuery = Shape({
  ...pagingQuery,
  engineType: Optional(EngineType),
  sourceType: Optional(SystemType),
  sourceFormat: Optional(Format),
  targetType: Optional(SystemType),
  targetFormat: Optional(Format),
});

const reading = { method: 'GET', permission: 'view' } as const;

export const taskTypeOperations = operationGroup('task-types', {
  list: {
    ...reading,
    path: '/task-types',
    summary: 'List task types',
    query: Shape(listQuery(['name'])),
    response: PageOf(TaskType),
  },
  get: { ...reading, path: '/task-types/{name}', summary: 'Read one task type', response: TaskType },
  mappings: {
    ...reading,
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
