import type { Static } from 'typebox';
import { Choice, Items, Nullable, Optional, Shape, Text } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';

/** The fields are in the order of a file's columns. */
export const TableMapping = Shape({
  Source_Table_ID: Text('Stands for this source table in this pipeline, and does not change.'),
  Source_Table_Name: Text('The source table, without its schema.'),
  Target_Table_ID: Text('Stands for the target table in this pipeline. Tables that go into one share it.'),
  Target_Table_Name: Text('The target table, without its schema.'),
  Pipeline_Task_ID: Text("The pipeline's id."),
  Pipeline_Task_Name: Text("The pipeline's name."),
  Source_System: Text('The system that is read.'),
  Source_Database: Text("The source table's database."),
  Source_Schema: Nullable(Text("The source table's schema; null on MySQL, which has none.")),
  Target_System: Text('The system that is written.'),
  Target_Database: Text("The target table's database."),
  Target_Schema: Nullable(Text("The target table's schema; null on MySQL.")),
});
export type TableMapping = Static<typeof TableMapping>;
export const mappingColumns = Object.keys(TableMapping.properties) as (keyof TableMapping)[];

export const mappingFileTypes = {
  csv: 'text/csv',
  xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
} as const;
export type MappingFileFormat = keyof typeof mappingFileTypes;

const name = { minLength: 1, maxLength: 400 };

const MappingQuery = Shape({
  ...listQuery(mappingColumns),
  pipeline: Optional(Items(Text('A name or an id.', name), 'Keeps the tables of these pipelines.')),
  table: Optional(
    Items(
      Text('A table, with or without its schema.', name),
      'Keeps the rows with one of these tables as source or as target: orders, or public.orders.',
    ),
  ),
  format: Optional(
    Choice(
      ['json', 'csv', 'xlsx'],
      'json unless given. A file has every row, whatever the limit and offset.',
    ),
  ),
});
export type MappingQuery = Static<typeof MappingQuery>;

export const tableMappingOperations = operationGroup('tableMappings', {
  list: {
    method: 'GET',
    path: '/table-mappings',
    summary: 'List every source table with its target table and its pipeline',
    description:
      'In CSV, a name that a spreadsheet would take for a formula starts with an apostrophe. JSON and xlsx are exact.',
    permission: 'view',
    query: MappingQuery,
    response: PageOf(TableMapping),
    download: Object.values(mappingFileTypes),
  },
});
