import type { Static } from 'typebox';
import { Choice, Items, Optional, Shape, Tagged, Text, Whole } from '../fields.ts';
import { Key, Sql } from './ends/common.ts';

const name = Optional(
  Text("Its name in the run's validation; made from its type and columns unless given.", {
    minLength: 1,
    maxLength: 200,
  }),
);

const Check = Tagged(
  'type',
  [
    Shape({
      type: Choice(['not-null'], 'No row has NULL in these columns.'),
      name,
      columns: Key('The columns.'),
    }),
    Shape({
      type: Choice(['unique'], 'No two rows agree in all of these columns.'),
      name,
      columns: Key('The columns.'),
    }),
    Shape({
      type: Choice(['min-rows'], 'There are enough good rows.'),
      name,
      rows: Whole('The least number.', { minimum: 1 }),
    }),
    Shape({
      type: Choice(['sql'], 'An assertion in SQL holds.'),
      name,
      sql: Sql("A query in DuckDB's SQL over the table `rows`, which gives one value: true."),
    }),
  ],
  "What must hold for the run's good rows.",
);
export type Check = Static<typeof Check>;

export const qualityFields = {
  maxBadRows: Optional(
    Whole('More bad rows than this fail the run, with nothing written. No limit unless given.', {
      minimum: 0,
    }),
  ),
  checks: Optional(
    Items(Check, 'A check that does not hold fails the run, with nothing written.', { maxItems: 100 }),
  ),
};
