import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { listQuery, PageOf, pagingQuery } from '../list.ts';
import { recordContentFields } from '../schemas/payload.ts';

export const letterStatuses = ['OPEN', 'REPLAYED', 'DISMISSED'] as const;
const LetterStatus = Choice(letterStatuses, 'OPEN until it is replayed or dismissed.');
export type LetterStatus = Static<typeof LetterStatus>;

export const LetterId = Text('The id of a dead letter.', { minLength: 1, maxLength: 400 });
const CauseId = Text('The id of a cause.', { minLength: 1, maxLength: 100 });

const stage = Nullable(Text('Where Connect failed, such as VALUE_CONVERTER, TRANSFORMATION or TASK_PUT.'));

const DeadLetter = Shape({
  id: LetterId,
  topic: Nullable(Text('The topic that it came from. Null if the connector writes no context headers.')),
  partition: Nullable(Whole('Its partition there.')),
  offset: Nullable(Whole('Its offset there.')),
  timestamp: Nullable(Time("The original record's time, which is not the time of the failure.")),
  reason: Text('The root cause, in a line.'),
  stage,
  cause: CauseId,
  ...recordContentFields,
  headersTruncated: Optional(Flag('True in a list that left out headers for their size. Absent otherwise.')),
  status: LetterStatus,
  statusDate: Nullable(Time('When it was replayed or dismissed.')),
  statusBy: Nullable(Text('Who replayed or dismissed it.')),
  replayId: Nullable(Text('The replay that sent it.')),
});
export type DeadLetter = Static<typeof DeadLetter>;

export const DeadLetterDetail = Shape({
  ...DeadLetter.properties,
  trace: Nullable(Text('The stack trace of the failure.')),
});
export type DeadLetterDetail = Static<typeof DeadLetterDetail>;

const statusFilter = Optional(Items(LetterStatus, 'Keeps those in any of these states; OPEN unless given.'));

export const LetterQuery = Shape({
  ...listQuery(['arrival', 'offset']),
  q: Optional(Text('Keeps those whose reason or id has this text, in any letter case.', { maxLength: 500 })),
  status: statusFilter,
  cause: Optional(CauseId),
});
export type LetterQuery = Static<typeof LetterQuery>;

const sourceFields = {
  deadLetterTopic: Nullable(Text('Where they are kept; null for a job that keeps none.')),
  unread: Whole('About how many records of that topic are not listed yet. Asking again reads on.'),
};

export const LetterPage = Shape({ ...PageOf(DeadLetter).properties, ...sourceFields });
export type LetterPage = Static<typeof LetterPage>;

const Cause = Shape({
  id: CauseId,
  reason: Text('The reason of its newest dead letter. The others differ only in values.'),
  stage,
  count: Whole('How many dead letters have it.'),
});
export type Cause = Static<typeof Cause>;

export const CauseQuery = Shape({ ...pagingQuery, status: statusFilter });
export const CausePage = Shape({ ...PageOf(Cause).properties, ...sourceFields });
export type CausePage = Static<typeof CausePage>;
