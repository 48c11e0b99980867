import type { Static } from 'typebox';
import { Choice, Count, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { LoadWindow } from './incremental.ts';

/** What a history document of a task holds beside the fields of every run. */
export const Execution = Shape(
  {
    auditTrailId: Whole('Its number among all executions.'),
    instanceId: Text('The instance that it is an attempt at.'),
    attempt: Whole("Its number among the instance's executions."),
    logicalTime: Time("The instance's tick."),
    runner: Nullable(Text('The runner. Null if another tool did the work.')),
    window: Nullable(LoadWindow),
    markBefore: Nullable(Text('The watermark that it started from.')),
    markAfter: Nullable(Text('The watermark that it left.')),
    rowsRead: Count('Rows read, good and bad.'),
    badRowsKept: Whole('How many of its bad rows can be read.'),
  },
  'The attempt at a task.',
);
export type Execution = Static<typeof Execution>;

const LogLine = Shape({
  date: Time('When.'),
  level: Choice(['info', 'warn', 'error'], 'How much it matters.'),
  message: Text('What happened.'),
});
export type LogLine = Static<typeof LogLine>;

export const BadRow = Shape({
  file: Nullable(Text('The file, page or partition that it came from.')),
  line: Count("Its line there, from 1; a row's number or a record's offset where there are no lines."),
  column: Nullable(Text('The column at fault.')),
  reason: Text('What is wrong with it.'),
  text: Text('The row as it was read.'),
});
export type BadRow = Static<typeof BadRow>;

export const executionOperations = operationGroup('history', {
  log: {
    method: 'GET',
    path: '/history/{id}/log',
    summary: "Read the log of a task's execution, oldest first",
    permission: 'view',
    query: Shape(pagingQuery),
    response: PageOf(LogLine),
  },
  badRows: {
    method: 'GET',
    path: '/history/{id}/bad-rows',
    summary: "List the bad rows of a task's execution",
    permission: 'records',
    query: Shape(pagingQuery),
    response: PageOf(BadRow),
  },
  downloadBadRows: {
    method: 'GET',
    path: '/history/{id}/bad-rows/file',
    summary: "Download the bad rows of a task's execution",
    description:
      'In CSV, text that a spreadsheet would take for a formula starts with an apostrophe. JSON Lines is exact.',
    permission: 'records',
    query: Shape({ format: Optional(Choice(['csv', 'jsonl'], 'csv unless given.')) }),
    download: ['text/csv', 'application/x-ndjson'],
  },
});
