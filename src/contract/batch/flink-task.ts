import type { Static } from 'typebox';
import { Choice, Dictionary, Flag, Optional, Shape, Text, Whole } from '../fields.ts';
import { topicName } from '../topics/name.ts';
import { Columns } from '../transforms.ts';
import { writeFields } from './ends/formats.ts';
import { endFields, targetOffers } from './ends/index.ts';
import { storageSourceFields } from './ends/storage.ts';
import { topicSourceFields } from './ends/topic.ts';

const { binary: _, ...rowFiles } = targetOffers.files!;

/** The result waits in the target's own system until it is committed, so Flink must be able to write there. */
export const flinkTargetOffers: typeof targetOffers = { files: rowFiles, kafka: targetOffers.kafka };

/** The formats that Flink reads from each type of system, with the fields that each needs and may have. */
export const flinkInputOffers = {
  files: {
    csv: { needs: ['fileName', 'columns'], takes: ['path', 'delimiter', 'header'] },
    jsonl: { needs: ['fileName', 'columns'], takes: ['path'] },
  },
  kafka: { topic: { needs: ['topic'], takes: ['columns', 'timeColumn'] } },
} as const;

const FlinkInput = Shape(
  {
    system: endFields.system,
    format: Optional(
      Choice(['topic', 'csv', 'jsonl'], "It may be left out if the fields or the file's name tell."),
    ),
    topic: Optional(topicSourceFields.topic),
    path: storageSourceFields.path,
    fileName: Optional(storageSourceFields.fileName),
    columns: Optional({
      ...Columns,
      description: "Types by name. A topic's schema gives them unless given.",
    }),
    timeColumn: Optional(
      Text("For a topic: the name of a column to add, with each record's time.", {
        minLength: 1,
        maxLength: 400,
      }),
    ),
    delimiter: writeFields.csv.delimiter,
    header: Optional(Flag('For CSV: false if no line names the columns, which are then taken in order.')),
  },
  'A topic, or files in a folder.',
);
export type FlinkInput = Static<typeof FlinkInput>;

/** What a `sql` task takes only when it runs on Flink. */
export const flinkTaskFields = {
  inputs: Optional(
    Dictionary(FlinkInput, 'On Flink: the files and topics that the SQL reads, by table name.', {
      propertyNames: topicName,
      maxProperties: 50,
    }),
  ),
  parallelism: Optional(
    Whole('On Flink: the slots that it takes; 1 unless given.', { minimum: 1, maximum: 128 }),
  ),
};
