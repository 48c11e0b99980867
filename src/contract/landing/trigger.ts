import type { Static } from 'typebox';
import { Choice, Flag, Optional, Shape, Text } from '../fields.ts';
import { commonSpecFields, commonViewFields } from '../resource.ts';
import { Pattern, zoneFilter, ZoneName } from './zone.ts';

/** With a zone's name, that of its own trigger. */
export const OWN_TRIGGER = 'file-created-';

const type = Choice(['file-created'], 'What it fires on.');
const task = Text('The task to start. Its paths, URL and SQL can use {folderPath} and {fileName}.', {
  minLength: 1,
  maxLength: 400,
});

const ownFields = {
  landingZone: ZoneName,
  task,
  pattern: Optional(Pattern('Every file unless given.')),
  disabled: Optional(Flag('Switches it off: it takes no file meanwhile.')),
  type: Optional(type),
};

const TriggerSpec = Shape({ ...commonSpecFields, ...ownFields });
export type TriggerSpec = Static<typeof TriggerSpec>;

const Trigger = Shape({
  ...commonViewFields,
  ...ownFields,
  type,
  task: Optional({
    ...task,
    description: "The task that it starts. A zone's own starts that of the file's entity.",
  }),
  basePath: Text("Its zone's base path."),
  scope: Text("The id of its zone's system."),
});
export type Trigger = Static<typeof Trigger>;

export const triggerKind = {
  kind: 'Trigger',
  collection: 'triggers',
  noun: 'trigger',
  spec: TriggerSpec,
  view: Trigger,
  filters: zoneFilter,
  sortable: ['name', 'landingZone', 'task', 'updateDate'],
  permission: 'edit',
} as const;
