import type { Static } from 'typebox';
import {
  Choice,
  Count,
  Decimal,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';

export const GroupState = Text(
  'As Kafka names it: Stable, Empty, PreparingRebalance, CompletingRebalance, Assigning, Reconciling or Dead. ' +
    'Unknown while its coordinator cannot be read.',
);

export const groupProgresses = [
  'CAUGHT_UP',
  'CATCHING_UP',
  'STEADY',
  'FALLING_BEHIND',
  'STALLED',
  'STOPPED',
  'UNKNOWN',
] as const;
export const GroupProgress = Choice(
  groupProgresses,
  'CAUGHT_UP has no lag. CATCHING_UP, STEADY and FALLING_BEHIND say how the lag of a group that commits is moving. ' +
    'With records waiting and no commit for two minutes, it is STALLED if it has members and STOPPED if it has none.',
);
export type GroupProgress = Static<typeof GroupProgress>;

export const LagSeconds = Nullable(
  Decimal('The age of the oldest record that is yet to be read, by its timestamp; 0 without lag.', {
    minimum: 0,
  }),
);

const summaryFields = {
  group: Text("The group's id."),
  system: Text('The Kafka system.'),
  type: Text('The protocol: classic, consumer, share or streams.'),
  state: GroupState,
  coordinator: Whole('The broker that coordinates it.'),
  members: Count('How many members it has.'),
  topics: Items(Text('A topic.'), 'The topics on which it has a commit or an assignment.'),
  lag: Count('Records yet to be read, on the partitions where it has a commit.'),
  lagSeconds: LagSeconds,
  lagSecondsExact: Flag(
    'False where `lagSeconds` is unknown, or estimated from when Heddle saw the record arrive.',
  ),
  uncommittedPartitions: Whole('Partitions of its topics on which it has no commit. They are not in `lag`.'),
  progress: GroupProgress,
  stalledSince: Nullable(
    Time('For a STALLED or STOPPED group, since when records have waited with no commit.'),
  ),
  consumeRate: Nullable(Decimal('Offsets committed a second, over the last few minutes.')),
  catchUpSeconds: Nullable(Decimal('For a group that is catching up, an estimate of how long it will take.')),
  error: Nullable(Text('Why some of this is unknown.')),
  observedDate: Nullable(Time('When the cluster was last read. The numbers are this old.')),
};

export const GroupSummary = Shape(summaryFields);
export type GroupSummary = Static<typeof GroupSummary>;

const GroupMember = Shape({
  memberId: Text('The id that the coordinator gave it.'),
  instanceId: Nullable(Text('Its group.instance.id.')),
  clientId: Text('Its client.id.'),
  host: Text('Where it connects from.'),
  assignment: Items(
    Shape({
      topic: Text('A topic.'),
      partitions: Items(Whole('A partition.'), 'Its partitions of that topic.'),
    }),
    'What it reads.',
  ),
});

const GroupPartition = Shape({
  topic: Text('The topic.'),
  partition: Whole('The partition.'),
  committedOffset: Count('The next offset that the group will read; null if it has no commit here.'),
  endOffset: Count('The offset that the next record will get.'),
  lag: Count('Records yet to be read; null without a commit or an end offset.'),
  lagSeconds: LagSeconds,
  memberId: Nullable(Text('The member that it is assigned to.')),
});
export type GroupPartition = Static<typeof GroupPartition>;

export const Group = Shape({
  ...summaryFields,
  memberList: Items(GroupMember, 'Its members.'),
  partitions: Items(GroupPartition, 'Every partition of its topics.'),
});
export type Group = Static<typeof Group>;

export const OffsetReset = Shape({
  to: Choice(['earliest', 'latest', 'time', 'offset', 'shift'], 'Where to move to.'),
  time: Optional(
    Time('With `time`: moves to the first record at or after it, or to the end if there is none.'),
  ),
  offset: Optional(
    Whole('With `offset`: the next offset to read.', { minimum: 0, maximum: Number.MAX_SAFE_INTEGER }),
  ),
  shift: Optional(
    Whole('With `shift`: how far to move; back if negative.', {
      minimum: Number.MIN_SAFE_INTEGER,
      maximum: Number.MAX_SAFE_INTEGER,
    }),
  ),
  topic: Optional(
    Text('Only this topic. Unless given, every topic on which the group has a commit.', { maxLength: 249 }),
  ),
  partitions: Optional(
    Items(Whole('A partition.', { minimum: 0 }), 'Only these partitions of `topic`.', {
      minItems: 1,
      maxItems: 10_000,
    }),
  ),
  dryRun: Optional(Flag('Shows the moves and changes nothing.')),
});
export type OffsetReset = Static<typeof OffsetReset>;

const OffsetMove = Shape({
  topic: Text('The topic.'),
  partition: Whole('The partition.'),
  from: Count('The committed offset before; null if there was none.'),
  to: Whole('The committed offset after, kept between the start and the end of the partition.'),
  lag: Whole('The lag after the move.'),
});
export type OffsetMove = Static<typeof OffsetMove>;

export const OffsetResetResult = Shape({
  applied: Flag('False for a dry run.'),
  refusal: Nullable(Text('In a dry run, why the real request would be refused.')),
  moves: Items(OffsetMove, 'One for each partition.'),
});
export type OffsetResetResult = Static<typeof OffsetResetResult>;
