import type { Static } from 'typebox';
import { Choice, Count, Flag, Items, Nullable, Optional, Shape, Text } from '../fields.ts';
import { Run } from '../history.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';

const DatabaseColumn = Shape({
  name: Text('The name of the column.'),
  type: Text('Its type, as the database declares it.'),
  nullable: Flag('Whether it may be NULL.'),
});

const DatabaseTable = Shape({
  table: Text('The schema and the name as a pipeline takes them, in quotes where need be.'),
  schema: Text('The schema. On MySQL, the database.'),
  name: Text('The name within the schema.'),
  estimatedRows: Count("The database's own guess at the number of rows."),
  primaryKey: Items(Text('A column.'), 'The columns of the primary key, in order. Empty without one.'),
  columns: Items(DatabaseColumn, 'The columns, in order.'),
});
export type DatabaseTable = Static<typeof DatabaseTable>;

/** In the order of a report. */
export const checkNames = [
  'connection',
  'plugins',
  'log',
  'slots',
  'source-privileges',
  'target-privileges',
  'tables',
  'primary-keys',
  'replica-identity',
  'columns',
  'types',
] as const;

const PipelineCheck = Shape({
  name: Choice(checkNames, 'What was checked. A check that fails is listed once for each fault.'),
  table: Nullable(Text('The source table that it concerns.')),
  passed: Flag('Whether all is well.'),
  blocking: Flag('Whether it keeps the pipeline from being stored. Any other failure is a warning.'),
  detail: Text('What was found.'),
  fix: Nullable(Text('What to do about a failure.')),
  sql: Nullable(Text('The statements that do it, for an administrator of the database.')),
});
export type PipelineCheck = Static<typeof PipelineCheck>;

export const CheckReport = Shape({
  passed: Flag('Whether no check is blocking.'),
  checks: Items(PipelineCheck, 'Every check that applies and could be made.'),
});
export type CheckReport = Static<typeof CheckReport>;

export const syncDatabaseOperations = {
  ...operationGroup('pipelines', {
    verify: {
      method: 'POST',
      path: '/pipelines/{name}/verify',
      summary: 'Compare source and target by count and checksum',
      description:
        'Answers with a run of the history, which goes on in the background. Its `validation` has the result of each source table.',
      permission: 'operate',
      body: Shape({
        tables: Optional(
          Items(Text('A source table.', { maxLength: 400 }), 'The tables to compare; all unless given.', {
            minItems: 1,
            maxItems: 1000,
          }),
        ),
      }),
      response: Run,
      status: 202,
    },
  }),
  ...operationGroup('systems', {
    tables: {
      method: 'GET',
      path: '/systems/{name}/tables',
      summary: "List a database's tables",
      description: 'Asks the database. Views, and the partitions of a table, are left out.',
      permission: 'edit',
      query: Shape({
        ...listQuery(['table', 'estimatedRows']),
        schema: Optional(
          Text("Keeps one schema. On MySQL, lists this database instead of the system's.", {
            maxLength: 200,
          }),
        ),
      }),
      response: PageOf(DatabaseTable),
    },
  }),
};
