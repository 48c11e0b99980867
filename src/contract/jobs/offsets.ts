import type { Static } from 'typebox';
import {
  Anything,
  Count,
  Dictionary,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from '../fields.ts';

const partition = Dictionary(
  Anything('A field.'),
  "For a sink, kafka_topic and kafka_partition. A source's fields are its own.",
);
const offset = Nullable(
  Dictionary(
    Anything('A field.'),
    "For a sink, kafka_offset. A source's fields are its own. Null is no offset.",
  ),
);

const Position = Shape({ partition, offset });
export type Position = Static<typeof Position>;

export const JobOffsets = Shape({
  offsets: Items(
    Shape({
      partition,
      offset,
      endOffset: Count("For a sink, the partition's end."),
      lag: Count('For a sink, the offsets left to read.'),
    }),
    'Where the job has got to.',
  ),
});
export type JobOffsets = Static<typeof JobOffsets>;

export const OffsetRequest = Shape(
  {
    offsets: Optional(Items(Position, 'Moves these partitions.', { minItems: 1, maxItems: 20_000 })),
    reset: Optional(Flag('Forgets every offset, so that the job starts again from the beginning.')),
    time: Optional(Time('Moves a sink to the first record at or after this time.')),
    dryRun: Optional(Flag('Previews the change and leaves the job alone.')),
  },
  'Give one of offsets, reset and time.',
);
export type OffsetRequest = Static<typeof OffsetRequest>;

export const OffsetResult = Shape({
  applied: Flag('False for a preview.'),
  changes: Items(
    Shape({
      partition,
      from: offset,
      to: offset,
      records: Nullable(Whole('For a sink: how many offsets are skipped, or, if negative, read again.')),
    }),
    'Each partition that moves.',
  ),
  summary: Text('The effect, in a sentence.'),
});
export type OffsetResult = Static<typeof OffsetResult>;
