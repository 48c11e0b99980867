import type { Static } from 'typebox';
import {
  Anything,
  Dictionary,
  Fields,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { DryRunQuery } from '../resource.ts';
import { operatorLimits } from './dataflow-operators.ts';
import { BadRow } from './execution.ts';
import { taskKind } from './task.ts';

export const PREVIEW_SAMPLE = 10_000;

const Sketch = Dictionary(
  Fields<Record<string, unknown>>('An operator, which may be unfinished.'),
  'The operators, by name.',
  operatorLimits,
);
export type Sketch = Static<typeof Sketch>;

const Draft = Shape({
  operators: Sketch,
  saved: Flag('False if there is no draft, and these are the published operators.'),
  stale: Flag('Whether other operators have been published since the draft was begun.'),
  updateDate: Nullable(Time('When it was saved.')),
  updatedBy: Nullable(Text('Who saved it.')),
});
export type Draft = Static<typeof Draft>;

const Version = Shape({
  revision: Whole('The revision of the task that published it.'),
  date: Time('When.'),
  by: Text('Who.'),
  operators: Sketch,
});
export type Version = Static<typeof Version>;

const PreviewRequest = Shape({
  operators: Sketch,
  show: Optional(Text('The operator whose rows to give. Without it, only columns and errors are found.')),
  limit: Optional(Whole('The most rows to give; 100 unless given.', { minimum: 1, maximum: 1000 })),
  logicalTime: Optional(Time('The time that paths are made from; now unless given.')),
  timeZone: Optional(Text('The zone of that time in paths; UTC unless given.', { maxLength: 100 })),
});
export type PreviewRequest = Static<typeof PreviewRequest>;

const Preview = Shape({
  operators: Dictionary(
    Shape({
      columns: Nullable(
        Items(
          Shape({ name: Text('Its name.'), type: Text("Its type, in DuckDB's words.") }),
          'What it gives. Null if it, or an operator before it, has an error.',
        ),
      ),
      error: Nullable(Text('What is wrong with it.')),
    }),
    'What was found, by operator.',
  ),
  rows: Items(
    Items(Nullable(Text('A value.')), 'A row, in the order of the columns.'),
    'The first rows of the operator to show.',
  ),
  badRows: Items(BadRow, 'The first bad rows on the way to it.'),
  sampled: Flag(`Whether an input on the way had more rows than were read: at most ${PREVIEW_SAMPLE}.`),
});
export type Preview = Static<typeof Preview>;

const path = '/tasks/{name}/draft';

export const dataflowOperations = operationGroup('dataflows', {
  preview: {
    method: 'POST',
    path: '/dataflow-preview',
    summary:
      "Find each operator's columns and errors, and the first rows of one, from a sample of the inputs",
    permission: 'records',
    body: PreviewRequest,
    response: Preview,
  },
  draft: { method: 'GET', path, summary: "Read a dataflow's draft", permission: 'view', response: Draft },
  saveDraft: {
    method: 'PUT',
    path,
    summary: 'Save its draft, which nothing runs',
    permission: 'edit',
    body: Shape({
      operators: Sketch,
      ...Object.fromEntries(
        ['saved', 'stale', 'updateDate', 'updatedBy'].map((field) => [field, Optional(Anything('Ignored.'))]),
      ),
    }),
    response: Draft,
  },
  discardDraft: { method: 'DELETE', path, summary: 'Discard its draft', permission: 'edit' },
  publish: {
    method: 'POST',
    path: '/tasks/{name}/publish',
    summary: "Check the draft, and make it the task's operators",
    permission: 'edit',
    query: DryRunQuery,
    body: Shape({ force: Optional(Flag('Publishes a stale draft, over what was published meanwhile.')) }),
    response: taskKind.view,
  },
  versions: {
    method: 'GET',
    path: '/tasks/{name}/versions',
    summary: 'List the versions that were published, newest first',
    permission: 'view',
    query: Shape(pagingQuery),
    response: PageOf(Version),
  },
  restore: {
    method: 'POST',
    path: '/tasks/{name}/restore',
    summary: 'Make an earlier version the draft',
    permission: 'edit',
    body: Shape({ revision: Whole('The revision that published it.', { minimum: 1 }) }),
    response: Draft,
  },
});
