import { Flag, Optional, Text } from '../../fields.ts';

export const fileFormats = ['csv', 'json', 'jsonl', 'parquet', 'excel', 'binary'] as const;
export type FileFormat = (typeof fileFormats)[number];

const delimiter = Text('The character between fields.', { minLength: 1, maxLength: 4 });
const header = Optional(Flag('False if no line names the columns.'));
const sheet = Optional(Text('The sheet; the first unless given.', { maxLength: 31 }));

/** How to read each format. */
export const readFields = {
  csv: { delimiter: Optional(delimiter), header },
  json: { recordsPath: Optional(Text('Where the list of rows is in the document, such as data.items.')) },
  jsonl: {},
  parquet: {},
  excel: { sheet, header },
  binary: {},
};

/** How to write each format. */
export const writeFields = {
  csv: { delimiter: Optional(delimiter), header },
  json: {},
  jsonl: {},
  parquet: {},
  excel: { sheet },
  binary: {},
};
