import { Choice, Flag, Optional, Shape, Text, Whole } from '../../fields.ts';
import { PLAIN_FORMATS } from '../../schemas/payload.ts';
import { topicName } from '../../topics/name.ts';
import { Key } from './common.ts';

/** The most that brokers allow, unless `transaction.max.timeout.ms` is raised. */
export const DEFAULT_LOAD_TRANSACTION_SECONDS = 900;

const topic = Text('The topic.', topicName);
const name = { minLength: 1, maxLength: 400 };

export const topicSourceFields = {
  topic,
  recordColumns: Optional(
    Shape(
      {
        key: Optional(Text("The name of a column for the record's key, as text.", name)),
        partition: Optional(Text('The name of a column for its partition.', name)),
        offset: Optional(Text('The name of a column for its offset.', name)),
        timestamp: Optional(Text('The name of a column for its time.', name)),
      },
      "Columns to add to those of each record's value.",
    ),
  ),
  keyFormat: Optional(Choice(PLAIN_FORMATS, 'How to read keys that are neither text nor have a schema.')),
  failOnLoss: Optional(
    Flag('Fails the run if records past the watermark were deleted unread. Otherwise the log says so.'),
  ),
};

export const topicTargetFields = {
  topic,
  key: Optional(Key("The columns that identify a row. In a topic they are the record's key.")),
  partitions: Optional(
    Whole("If the topic has to be created; the broker's default unless given.", {
      minimum: 1,
      maximum: 10_000,
    }),
  ),
  transactionTimeoutSeconds: Optional(
    Whole(
      `How long writing may take; ${DEFAULT_LOAD_TRANSACTION_SECONDS} unless given. At most the brokers' transaction.max.timeout.ms.`,
      { minimum: 1, maximum: 2_000_000 },
    ),
  ),
};
