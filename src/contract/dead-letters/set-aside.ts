import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { LetterId } from './letter.ts';

/** The most rows that one search sets aside. */
export const MAX_SET_ASIDE = 1000;

export const SetAsideRequest = Shape({
  maxRows: Optional(
    Whole('The most rows to set aside; 1 unless given.', { minimum: 1, maximum: MAX_SET_ASIDE }),
  ),
  foreignKeys: Optional(
    Flag('Also sets aside a row that breaks a foreign key, although the row it refers to may only be late.'),
  ),
});
export type SetAsideRequest = Static<typeof SetAsideRequest>;

const RejectedRow = Shape({
  id: LetterId,
  topic: Text('Its topic.'),
  partition: Whole('Its partition.'),
  offset: Whole('Its offset.'),
  reason: Text('What the target said, in a line.'),
});
export type RejectedRow = Static<typeof RejectedRow>;

export const SetAside = Shape({
  id: Text('The id of the search.'),
  status: Choice(
    ['RUNNING', 'SUCCEEDED', 'FAILED'],
    'SUCCEEDED with no rows means that the target now takes every row that was tried.',
  ),
  progress: Text('What it is doing or how it ended, in a sentence.'),
  startDate: Time('When it was asked for.'),
  endDate: Nullable(Time('When it ended.')),
  by: Text('Who asked, or `policy`.'),
  maxRows: Whole('The most rows that it may set aside.'),
  rows: Items(RejectedRow, 'The rows set aside so far.'),
  error: Nullable(Text('Why it gave up.')),
});
export type SetAside = Static<typeof SetAside>;
