import type { Static } from 'typebox';
import { qualityFields } from '../batch/checks.ts';
import { fileFormats, readFields } from '../batch/ends/formats.ts';
import { TaskTarget } from '../batch/ends/index.ts';
import { placementFields } from '../batch/task.ts';
import { Choice, Optional, Shape, Text, Whole } from '../fields.ts';
import { commonSpecFields, commonViewFields } from '../resource.ts';
import { Pattern, zoneFilter, ZoneName } from './zone.ts';

/** With an entity's name, that of the task that loads its files. */
export const OWN_TASK = 'ingest-';
export const FILES_AT_ONCE = 4;

const { columns, ...optionFields } = { ...readFields.json, ...readFields.excel, ...readFields.csv };
const { runtime, attempts, retryDelaySeconds, timeoutSeconds } = placementFields;

const ownFields = {
  landingZone: ZoneName,
  pattern: Pattern('Without them it is the time of its arrival.'),
  validFrom: Optional(Text('The first day whose files it takes, such as 2026-01-01.', { format: 'date' })),
  validTo: Optional(Text('The last day whose files it takes.', { format: 'date' })),
  format: Choice(fileFormats, 'The format of its files.'),
  options: Optional(Shape(optionFields, 'How to read them. Each format takes some of these.')),
  columns,
  target: TaskTarget,
  ...qualityFields,
  maxOpen: Optional(
    Whole(
      `How many files may be loaded at once. Unless given, ${FILES_AT_ONCE}, or 1 where a later file replaces or merges.`,
      { minimum: 1, maximum: 16 },
    ),
  ),
  runtime,
  attempts,
  retryDelaySeconds,
  timeoutSeconds,
};

const EntitySpec = Shape({ ...commonSpecFields, ...ownFields });
export type EntitySpec = Static<typeof EntitySpec>;

const Entity = Shape({
  ...commonViewFields,
  ...ownFields,
  task: Text('The task that loads its files, which has their instances and history.'),
});
export type Entity = Static<typeof Entity>;

export const entityKind = {
  kind: 'Entity',
  collection: 'entities',
  noun: 'entity',
  plural: 'entities',
  spec: EntitySpec,
  view: Entity,
  filters: zoneFilter,
  sortable: ['name', 'landingZone', 'format', 'updateDate'],
  permission: 'edit',
} as const;
