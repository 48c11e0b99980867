import { Dictionary, Optional } from '../fields.ts';
import { TaskSource } from './ends/index.ts';

/** What a `sql` task takes only when it runs on Flink. */
export const flinkTaskFields = {
  inputs: Optional(
    Dictionary(TaskSource, 'On Flink: the files and topics that the SQL reads, by table name.', {
      maxProperties: 50,
    }),
  ),
};
