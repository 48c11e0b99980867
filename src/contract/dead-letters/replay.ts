import type { Static } from 'typebox';
import { Anything, Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { LetterId } from './letter.ts';

/** The most dead letters that one request replays. */
export const MAX_REPLAY = 5000;

const bounds = { minItems: 1, maxItems: MAX_REPLAY };
const selectionFields = {
  all: Optional(Flag('Chooses every open dead letter, instead of `items`.')),
  cause: Optional(Text('With `all`: only those with this cause.', { minLength: 1, maxLength: 100 })),
  dryRun: Optional(Flag('Says what would happen and changes nothing.')),
};

const ReplayItem = Shape({
  id: LetterId,
  value: Optional(Anything('A mended value, as a read would show it. Null writes a tombstone.')),
  valueText: Optional(Text('A mended value as typed, instead of `value`.')),
});
export type ReplayItem = Static<typeof ReplayItem>;

export const ReplayRequest = Shape({
  items: Optional(Items(ReplayItem, 'The dead letters to replay.', bounds)),
  ...selectionFields,
  to: Optional(Text('Writes to this topic instead of the original one.', { minLength: 1, maxLength: 249 })),
  force: Optional(Flag('Replays in spite of conflicts. It never repeats a replay.')),
});
export type ReplayRequest = Static<typeof ReplayRequest>;

const Conflict = Shape({
  kind: Choice(
    ['other-readers', 'newer-record', 'unchecked'],
    'Other groups read the topic; a newer record has the same key; or one of these could not be ruled out.',
  ),
  id: Nullable(Text('The dead letter at fault; null if it concerns the whole topic.')),
  message: Text('The conflict, in a sentence.'),
});
export type Conflict = Static<typeof Conflict>;

const ReplayedLetter = Shape({
  id: LetterId,
  topic: Text('The topic that it is written to.'),
  partition: Nullable(Whole('Its new partition; null if that is not known yet.')),
  offset: Nullable(Whole('Its new offset; null if it was not written.')),
  mended: Flag('Whether its value was replaced.'),
});
export type ReplayedLetter = Static<typeof ReplayedLetter>;

export const ReplayResult = Shape({
  id: Nullable(Text('The id of the replay; null for a dry run, or when there was nothing to write.')),
  dryRun: Flag('Whether this is only a preview.'),
  replayed: Whole('How many were written, or would be.'),
  skipped: Whole('How many of the items had been replayed before.'),
  remaining: Whole(`With \`all\`: about how many are left, as a request takes at most ${MAX_REPLAY}.`),
  items: Items(ReplayedLetter, 'What was written, or would be.'),
  conflicts: Items(Conflict, 'What would refuse the replay without `force`.'),
});
export type ReplayResult = Static<typeof ReplayResult>;

export const Replay = Shape({
  id: Text('The id of the replay.'),
  date: Time('When it was asked for.'),
  by: Text('Who asked.'),
  status: Choice(['RUNNING', 'SUCCEEDED', 'FAILED'], 'After FAILED, what was not written is open again.'),
  topics: Items(Text('A topic.'), 'The topics written to.'),
  replayed: Whole('How many dead letters were written.'),
  mended: Whole('How many of those had their value replaced.'),
  forced: Flag('Whether it overrode a conflict.'),
  error: Nullable(Text('Why it failed.')),
});
export type Replay = Static<typeof Replay>;

export const DismissRequest = Shape({
  items: Optional(Items(Shape({ id: LetterId }), 'The dead letters to dismiss.', bounds)),
  ...selectionFields,
});
export type DismissRequest = Static<typeof DismissRequest>;

export const DismissResult = Shape({
  dryRun: Flag('Whether this is only a preview.'),
  dismissed: Whole('How many were open and are now dismissed, or would be.'),
});
export type DismissResult = Static<typeof DismissResult>;
