import { Choice, Shape } from '../../fields.ts';

export const HeddleConfig = Shape(
  {},
  'This Heddle itself, whose own tables a task can read. It needs no settings.',
);

export const heddleSourceFields = {
  table: Choice(['table-mappings'], "Which of Heddle's tables to read."),
};
