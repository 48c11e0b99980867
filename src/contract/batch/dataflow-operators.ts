import type { Static, TUnsafe } from 'typebox';
import { Choice, Dictionary, Flag, Items, Optional, Shape, Tagged, Text } from '../fields.ts';
import { Sql } from './ends/common.ts';
import { TaskSource, TaskTarget } from './ends/index.ts';

export const MAX_OPERATORS = 100;
export const operatorLimits = {
  maxProperties: MAX_OPERATORS,
  propertyNames: { pattern: '^[A-Za-z][\\w-]{0,59}$' },
};

/** `x-column` tells a form to offer the columns of the operator's input. */
const ColumnName = (description: string): TUnsafe<string> =>
  Text(description, { minLength: 1, maxLength: 400, 'x-column': true });
const Columns = (description: string): TUnsafe<string[]> =>
  Items(ColumnName('A column.'), description, { minItems: 1, maxItems: 1600, uniqueItems: true });
const NewName = Text('The name of a new column.', { minLength: 1, maxLength: 400 });
const byName = { minProperties: 1, maxProperties: 1600, propertyNames: { minLength: 1, maxLength: 400 } };
const byColumn = { ...byName, 'x-column': true };

const from = Text('The operator whose rows it takes.');
const From = (description: string, minItems: number, maxItems = MAX_OPERATORS): TUnsafe<string[]> =>
  Items(from, description, { minItems, maxItems });

const CastType = Text(
  'text, integer, bigint, decimal(digits, after the point), double, boolean, date, time, timestamp, timestamptz or uuid.',
  {
    pattern:
      '^(text|integer|bigint|double|boolean|date|time|timestamp|timestamptz|uuid|decimal\\(\\d\\d?, ?\\d\\d?\\))$',
  },
);

export const Operator = Tagged(
  'type',
  [
    Shape({
      type: Choice(['input'], 'Reads a table, a query, files, an API or a topic.'),
      source: TaskSource,
    }),
    Shape({
      type: Choice(['filter'], 'Keeps the rows for which a condition holds.'),
      from,
      where: Sql("The condition, in DuckDB's SQL: amount > 100."),
    }),
    Shape({
      type: Choice(
        ['parse-json'],
        'Adds text columns from a column of JSON. A row whose text is not JSON is bad.',
      ),
      from,
      column: ColumnName('The column that holds JSON.'),
      fields: Dictionary(
        Text('Where the value is, such as customer.phones[0].', { minLength: 1, maxLength: 1000 }),
        'The new columns, each with the path to its value.',
        byName,
      ),
    }),
    Shape({
      type: Choice(['split'], 'Adds a text column for each of the first parts of a text.'),
      from,
      column: ColumnName('The column to split.'),
      separator: Text('What stands between the parts.', { minLength: 1, maxLength: 100 }),
      into: Items(NewName, 'The new columns, in order. One whose part is missing is NULL.', {
        minItems: 1,
        maxItems: 1600,
      }),
    }),
    Shape({
      type: Choice(
        ['fields'],
        "Casts, keeps or drops, renames and adds columns. Each setting goes by the input's names.",
      ),
      from,
      cast: Optional(
        Dictionary(CastType, 'New types by column. A row whose value does not fit is bad.', byColumn),
      ),
      keep: Optional(Columns('The only columns to keep, in their new order.')),
      drop: Optional(Columns('The columns to leave out.')),
      rename: Optional(Dictionary(NewName, 'New names by column.', byColumn)),
      add: Optional(
        Dictionary(Sql('An expression.'), "New columns, each with its value in DuckDB's SQL.", byName),
      ),
    }),
    Shape({
      type: Choice(['join'], 'Pairs the rows of two operators.'),
      from: From('The left operator and the right one.', 2, 2),
      on: Dictionary(
        ColumnName('A column of the right.'),
        'Columns of the left, each with the column of the right that it must equal.',
        byColumn,
      ),
      kind: Optional(
        Choice(
          ['inner', 'left', 'right', 'full'],
          'Whose rows are kept without a partner; inner (nobody) unless given.',
        ),
      ),
    }),
    Shape({
      type: Choice(['union'], 'Puts the rows of several operators together, matching columns by name.'),
      from: From('The operators.', 2),
      distinct: Optional(Flag('Keeps only one of equal rows.')),
    }),
    Shape({
      type: Choice(['sql'], 'Runs a SELECT.'),
      from: From('The operators that it reads, each as a table of its name.', 1),
      sql: Sql("One SELECT in DuckDB's SQL."),
    }),
    Shape({ type: Choice(['output'], 'Writes the rows. A dataflow has one.'), from, target: TaskTarget }),
  ],
  'A step of the dataflow.',
);
export type Operator = Static<typeof Operator>;
export type Operators = Record<string, Operator>;

export const dataflowFields = {
  operators: Optional(
    Dictionary(Operator, 'Of a dataflow: its published operators, by name.', operatorLimits),
  ),
};

/** The names of the operators whose rows it takes. */
export function inputsOf(operator: Operator): string[] {
  return 'from' in operator ? [operator.from].flat() : [];
}
