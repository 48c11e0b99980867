import type { Static, TObject } from 'typebox';
import { Anything, Choice, Count, Dictionary, Flag, Nullable, Shape, Text, Whole } from '../fields.ts';

/** Formats that need no registry. `int32` and `int64` are big-endian, as Java's serializers write them. */
export const PLAIN_FORMATS = ['json', 'text', 'bytes', 'int32', 'int64'] as const;
export type PlainFormat = (typeof PLAIN_FORMATS)[number];

export const PayloadInfo = Shape(
  {
    format: Choice(
      ['null', 'avro', 'json-schema', 'protobuf', ...PLAIN_FORMATS],
      'How it was read. `null` is an absent key or a tombstone; `bytes` are shown in base64.',
    ),
    size: Count('Its length in bytes; null when it is absent.'),
    schemaId: Nullable(Whole('The schema that it names in the registry.')),
    messageType: Nullable(Text('The full name of its Avro record or Protobuf message.')),
    problem: Nullable(Text('Why it could not be decoded, and is shown as bytes or as text.')),
    truncated: Flag('Whether it was too large to show, so that only its start is given, as text.'),
    exactJson: Nullable(
      Text(
        'For JSON with numbers that a double cannot hold, which are shown as strings: the text as written.',
      ),
    ),
  },
  'How a key or a value was decoded.',
);
export type PayloadInfo = Static<typeof PayloadInfo>;

/** The decoded parts of a record. Spread them into any shape that shows one. */
export const recordContentFields = {
  key: Anything('The decoded key.'),
  keyInfo: PayloadInfo,
  value: Anything('The decoded value. Decimals, and integers beyond 2^53, are strings with every digit.'),
  valueInfo: PayloadInfo,
  headers: Dictionary(
    Anything('Text, null, or `{ "base64" }` for other bytes. A list of those when the name repeats.'),
    'The headers by name.',
  ),
};
export type RecordContent = Static<TObject<typeof recordContentFields>>;
