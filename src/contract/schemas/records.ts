import type { Static } from 'typebox';
import {
  Anything,
  Choice,
  Dictionary,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Tagged,
  Text,
  Time,
  Whole,
} from '../fields.ts';
import { pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { PLAIN_FORMATS, recordContentFields } from './payload.ts';
import { systemQuery } from './schema.ts';

const Partition = Whole('The partition.', { minimum: 0, maximum: 2 ** 31 - 1 });

export const TopicRecord = Shape({
  partition: Partition,
  offset: Whole('Its offset in the partition.'),
  timestamp: Nullable(Time("The record's time; null if its producer set none.")),
  ...recordContentFields,
});
export type TopicRecord = Static<typeof TopicRecord>;

const selectionQuery = {
  ...systemQuery,
  partition: Optional(Partition),
  offset: Optional(
    Whole('Reads forward from this offset, in each partition or in the one given.', {
      minimum: 0,
      maximum: Number.MAX_SAFE_INTEGER,
    }),
  ),
  time: Optional(Time('Reads forward from the first record at or after this time.')),
  q: Optional(
    Text('Keeps records whose decoded key, value or headers contain this text, in any letter case.', {
      maxLength: 500,
    }),
  ),
  where: Optional(
    Items(
      Text('A path, one of = != > >= < <= ~ (contains), and a value: `value.amount>100`, `key=42`.', {
        maxLength: 1000,
      }),
      'Keeps records that meet all of these conditions. Paths start with key, value or headers.',
      { maxItems: 20 },
    ),
  ),
  keyFormat: Optional(Choice(PLAIN_FORMATS, 'Reads keys this way instead of telling from their bytes.')),
  valueFormat: Optional(Choice(PLAIN_FORMATS, 'Reads values this way instead of telling from their bytes.')),
};

const RecordQuery = Shape({
  ...selectionQuery,
  from: Optional(
    Choice(['newest', 'oldest'], 'The end to read from: the newest, unless `offset` or `time` is given.'),
  ),
  cursor: Optional(Text('The `next` of the page before. Repeat the filters.', { maxLength: 50_000 })),
  limit: pagingQuery.limit,
});
export type RecordQuery = Static<typeof RecordQuery>;

const RecordPage = Shape({
  items: Items(TopicRecord, 'Newest first when reading from the newest, else oldest first.'),
  total: Whole('How many records match in all, or an upper bound from the offsets.'),
  totalExact: Flag('Whether this one page covers everything, so that `total` is a count.'),
  next: Nullable(Text('The cursor of the next page; null at the end.')),
  stoppedBy: Choice(
    ['end', 'limit', 'bytes', 'time'],
    'Why reading stopped. After `bytes` or `time` a page may be short or empty while `next` goes on.',
  ),
  scanned: Whole('How many records were looked at.'),
  failures: Items(
    Shape({ partition: Partition, error: Text('What went wrong.') }),
    'Partitions that could not be read. The others are shown.',
  ),
});
export type RecordPage = Static<typeof RecordPage>;

const FollowQuery = Shape({
  ...selectionQuery,
  from: Optional(
    Choice(['newest', 'oldest'], 'Starts with the next record written (the default), or with the oldest.'),
  ),
  last: Optional(Whole('Starts this many records before the end.', { minimum: 0, maximum: 1000 })),
});
export type FollowQuery = Static<typeof FollowQuery>;

const FollowEvent = Tagged(
  'event',
  [
    Shape({ event: Choice(['start'], 'The first line. No record written after it is missed.') }),
    Shape({ event: Choice(['record'], 'A record.'), ...TopicRecord.properties }),
    Shape({
      event: Choice(['notice'], 'Something to tell the reader, such as an outage or its end.'),
      message: Text('What happened.'),
    }),
  ],
  'One line of the stream.',
);
export type FollowEvent = Static<typeof FollowEvent>;

const WriteFormat = Choice(
  ['registry', ...PLAIN_FORMATS],
  "How to write it. Unless given: by the topic's schema if it has one, else a string as text and the rest as JSON.",
);

const Encoding = Shape(
  {
    format: Optional(WriteFormat),
    subject: Optional(Text("Uses this subject's latest schema.", { minLength: 1, maxLength: 1000 })),
    schemaId: Optional(Whole('Uses this schema.', { minimum: 0, maximum: 2 ** 31 - 1 })),
    messageType: Optional(Text("The Protobuf message; the file's first unless given.", { maxLength: 1000 })),
  },
  'Overrides how it is encoded.',
);
export type Encoding = Static<typeof Encoding>;

const ProduceRequest = Shape({
  key: Optional(Anything('The key, as a read would show it.')),
  keyText: Optional(Text('The key as typed, instead of `key`. See `valueText`.')),
  keyEncoding: Optional(Encoding),
  value: Optional(Anything('The value, as a read would show it. Null writes a tombstone.')),
  valueText: Optional(
    Text(
      'The value as typed, instead of `value`: JSON for a schema, with every digit kept, else written as it is.',
    ),
  ),
  valueEncoding: Optional(Encoding),
  headers: Optional(Dictionary(Nullable(Text('A value.')), 'Headers by name.', { maxProperties: 100 })),
  partition: Optional(Partition),
});
export type ProduceRequest = Static<typeof ProduceRequest>;

const Produced = Shape({
  partition: Nullable(Partition),
  offset: Nullable(Whole('Its offset; null for a dry run.')),
  ...recordContentFields,
});
export type Produced = Static<typeof Produced>;

export const recordOperations = operationGroup('records', {
  list: {
    method: 'GET',
    path: '/topics/{topic}/records',
    summary: "Read a topic's records",
    description: 'Reads committed records without a consumer group, within a budget of bytes and time.',
    permission: 'records',
    query: RecordQuery,
    response: RecordPage,
  },
  follow: {
    method: 'GET',
    path: '/topics/{topic}/records/follow',
    summary: 'Follow a topic live',
    permission: 'records',
    query: FollowQuery,
    response: FollowEvent,
    stream: true,
  },
  produce: {
    method: 'POST',
    path: '/topics/{topic}/records',
    summary: 'Write one record',
    description: "It is checked against the topic's schema. The answer shows it as a reader would see it.",
    permission: 'edit',
    query: Shape({ ...systemQuery, dryRun: Optional(Flag('Checks and encodes it, and writes nothing.')) }),
    body: ProduceRequest,
    response: Produced,
    status: 201,
  },
});
