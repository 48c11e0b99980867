import type { Static, TObject, TProperties } from 'typebox';
import { Choice, Optional, Shape, Text } from '../../fields.ts';
import type { SystemType } from '../../systems.ts';
import { querySourceFields, tableSourceFields, tableTargetFields } from './database.ts';
import { fileFormats, readFields, writeFields, type FileFormat } from './formats.ts';
import { heddleSourceFields } from './heddle.ts';
import { restSourceFields } from './rest.ts';
import { storageSourceFields, storageTargetFields } from './storage.ts';
import { topicSourceFields, topicTargetFields } from './topic.ts';

const formats = ['table', 'query', 'topic', ...fileFormats] as const;
export type Format = (typeof formats)[number];
export const Format = Choice(formats, 'How the data is held.');

/** The formats that a type of system offers, each with the fields that it takes. */
type Offers = Partial<Record<SystemType, Partial<Record<Format, TProperties>>>>;

function withPlace(place: TProperties, byFormat: Record<string, TProperties>): Record<string, TProperties> {
  return Object.fromEntries(Object.entries(byFormat).map(([format, own]) => [format, { ...place, ...own }]));
}

const databaseSource = { table: tableSourceFields, query: querySourceFields };
const storageSource = withPlace(storageSourceFields, readFields);
const storageTarget = withPlace(storageTargetFields, writeFields);

export const sourceOffers: Offers = {
  postgres: databaseSource,
  mysql: databaseSource,
  files: storageSource,
  s3: storageSource,
  'azure-blob': storageSource,
  rest: withPlace(restSourceFields, readFields),
  kafka: { topic: topicSourceFields },
  heddle: { table: heddleSourceFields },
};

export const targetOffers: Offers = {
  postgres: { table: tableTargetFields },
  mysql: { table: tableTargetFields },
  files: storageTarget,
  s3: storageTarget,
  'azure-blob': storageTarget,
  kafka: { topic: topicTargetFields },
};

export const endFields = {
  system: Text('The system.', { minLength: 1, maxLength: 400 }),
  format: Optional(
    Choice(formats, "How the data is held. It may be left out if the fields or the file's name tell."),
  ),
};

type Loose<P extends TProperties> = Partial<Static<TObject<P>>>;

/** Any end's fields, all optional. The schema of the task's mapping says which of them it takes and needs. */
function AnyEnd<P extends TProperties>(
  fields: P,
  description: string,
): TObject<typeof endFields & { [K in keyof P]: ReturnType<typeof Optional<P[K]>> }> {
  const optional = Object.entries(fields).map(([name, field]) => [name, Optional(field)]);
  return Shape({ ...endFields, ...Object.fromEntries(optional) }, description) as never;
}

const sourceFields = {
  ...tableSourceFields,
  ...querySourceFields,
  ...storageSourceFields,
  ...restSourceFields,
  ...topicSourceFields,
  ...readFields.csv,
  ...readFields.json,
  ...readFields.jsonl,
  ...readFields.parquet,
  ...readFields.excel,
};
export const TaskSource = AnyEnd(sourceFields, 'What to read. Its mapping says which fields it takes.');
export type TaskSource = Static<TObject<typeof endFields>> & Loose<typeof sourceFields>;

const targetFields = {
  ...storageTargetFields,
  ...tableTargetFields,
  ...topicTargetFields,
  ...writeFields.csv,
  ...writeFields.json,
  ...writeFields.jsonl,
  ...writeFields.parquet,
  ...writeFields.excel,
};
export const TaskTarget = AnyEnd(targetFields, 'Where to write. Its mapping says which fields it takes.');
export type TaskTarget = Static<TObject<typeof endFields>> & Loose<typeof targetFields>;

const EXTENSIONS: Record<string, FileFormat> = {
  csv: 'csv',
  tsv: 'csv',
  json: 'json',
  jsonl: 'jsonl',
  ndjson: 'jsonl',
  parquet: 'parquet',
  xlsx: 'excel',
};

/** The format that an end names, or that its fields imply. */
export function formatOf(end: TaskSource | TaskTarget): Format | undefined {
  if (end.format) return end.format;
  const implied = (['table', 'query', 'topic'] as const).find((field) => field in end);
  const extension = /\.(\w+)(?:\.gz)?$/.exec(end.fileName?.toLowerCase() ?? '')?.[1] ?? '';
  return (
    implied ??
    ('url' in end ? 'json' : Object.hasOwn(EXTENSIONS, extension) ? EXTENSIONS[extension] : undefined)
  );
}
