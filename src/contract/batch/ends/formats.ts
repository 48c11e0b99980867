import type { Static } from 'typebox';
import { Choice, Flag, Items, Optional, Shape, Text, Whole } from '../../fields.ts';

export const fileFormats = ['csv', 'json', 'jsonl', 'parquet', 'excel', 'binary'] as const;
export type FileFormat = (typeof fileFormats)[number];

export const MAX_COLUMNS = 1600;

const columnTypes = [
  'text',
  'integer',
  'bigint',
  'decimal',
  'double',
  'boolean',
  'date',
  'time',
  'timestamp',
  'timestamptz',
  'uuid',
  'json',
  'binary',
] as const;

const DeclaredColumn = Shape({
  name: Text('Its name, in any case.', { minLength: 1, maxLength: 400 }),
  type: Optional(Choice(columnTypes, 'Its type; text unless given.')),
  precision: Optional(Whole("A decimal's digits; 38 unless given.", { minimum: 1, maximum: 38 })),
  scale: Optional(
    Whole("A decimal's digits after the point. With no precision either, any number of them.", {
      minimum: 0,
      maximum: 38,
    }),
  ),
  maxLength: Optional(Whole('The most characters of a text.', { minimum: 1, maximum: 10_000_000 })),
  nullable: Optional(Flag('False makes a row without a value here a bad row.')),
});
export type DeclaredColumn = Static<typeof DeclaredColumn>;

const columns = Optional(
  Items(DeclaredColumn, "The columns to read. Unless given, all, with the target's types or inferred ones.", {
    minItems: 1,
    maxItems: MAX_COLUMNS,
  }),
);

const Delimiter = (otherwise: string): ReturnType<typeof Text> =>
  Text(`The character between fields, or \\t for a tab; ${otherwise} unless given.`, {
    pattern: '^([\\x01-\\x09\\x1f !#-~]|\\\\t)$',
  });

/** The character that an end's `delimiter` stands for. */
export function delimiterOf({ delimiter }: { delimiter?: string }): string | undefined {
  return delimiter === '\\t' ? '\t' : delimiter;
}

const header = Optional(Flag('False if no line names the columns.'));
const sheet = (description: string): ReturnType<typeof Text> =>
  Text(description, { minLength: 1, maxLength: 31, pattern: "^(?!')[^\\\\/?*:\\[\\]]*[^\\\\/?*:\\[\\]']$" });

const encoding = Optional(
  Text('The encoding, such as windows-1252 or utf-16le; UTF-8 unless given.', {
    minLength: 1,
    maxLength: 40,
  }),
);

const valueFields = {
  columns,
  decimalSeparator: Optional(Choice(['.', ','], 'Needed where the numbers do not tell, as with 1,234.')),
  dateOrder: Optional(
    Choice(['dmy', 'mdy', 'ymd'], 'The order of day, month and year, where the dates do not tell.'),
  ),
};

const gridFields = {
  header,
  skipLines: Optional(
    Whole('How many lines come before the header. A title is recognized unless given.', {
      minimum: 0,
      maximum: 1000,
    }),
  ),
  nullText: Optional(Text('A text that stands for NULL, such as n/a.', { minLength: 1, maxLength: 100 })),
  ...valueFields,
};

/** How to read each format. */
export const readFields = {
  csv: { delimiter: Optional(Delimiter('found among , ; | and tab')), encoding, ...gridFields },
  json: {
    recordsPath: Optional(
      Text('Where the list of rows is in the document, such as data.items.', { maxLength: 1000 }),
    ),
    encoding,
    ...valueFields,
  },
  jsonl: { encoding, ...valueFields },
  parquet: { columns },
  excel: { sheet: Optional(sheet('The sheet; the first unless given.')), ...gridFields },
  binary: {},
};

/** How to write each format. */
export const writeFields = {
  csv: { delimiter: Optional(Delimiter('a comma')), header },
  json: {},
  jsonl: {},
  parquet: {},
  excel: { sheet: Optional(sheet("The sheet's name; Sheet1 unless given.")) },
  binary: {},
};
