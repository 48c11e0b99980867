import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { PageOf, pagingQuery } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from '../resource.ts';

export const CatchUp = Choice(
  ['all', 'last', 'none'],
  'Of the ticks that come while Heddle is down or the task is busy, runs all, the last (the default) or none.',
);
export type CatchUp = Static<typeof CatchUp>;

const timingFields = {
  cron: Optional(Text('Five cron fields, or six with the seconds first: 0 * * * *.', { maxLength: 200 })),
  at: Optional(Time('Instead of cron: the one time to run. A task that joins later runs at once.')),
  timeZone: Optional(
    Text('The zone of the cron fields and of the times in paths, such as Europe/Berlin; UTC unless given.', {
      maxLength: 100,
    }),
  ),
};
const Timing = Shape(timingFields);
export type Timing = Static<typeof Timing>;

const ownFields = {
  ...timingFields,
  catchUp: Optional(CatchUp),
  disabled: Optional(Flag('Switches it off: it has no ticks meanwhile.')),
};

const SchedulePreview = Shape({
  words: Text('When it ticks, in words.'),
  nextTicks: Items(Time('A tick.'), 'The next five ticks.'),
});
export type SchedulePreview = Static<typeof SchedulePreview>;

const ScheduleSpec = Shape({ ...commonSpecFields, ...ownFields });
export type ScheduleSpec = Static<typeof ScheduleSpec>;
const Schedule = Shape({
  ...commonViewFields,
  ...ownFields,
  ...SchedulePreview.properties,
  lastTick: Nullable(Time('The latest tick that has fired.')),
});
export type Schedule = Static<typeof Schedule>;

const Tick = Shape({
  time: Time('When it was due.'),
  fireDate: Time('When its instances were made.'),
  instances: Whole('How many it has, skipped ones included.'),
});
export type Tick = Static<typeof Tick>;

export const scheduleKind = {
  kind: 'Schedule',
  collection: 'schedules',
  noun: 'schedule',
  spec: ScheduleSpec,
  view: Schedule,
  filters: {},
  sortable: ['name', 'lastTick', 'updateDate'],
  permission: 'edit',
} as const;

export const scheduleOperations = {
  ...resourceOperations(scheduleKind),
  ...operationGroup('schedules', {
    ticks: {
      method: 'GET',
      path: '/schedules/{name}/ticks',
      summary: 'List the ticks that have fired, newest first',
      permission: 'view',
      query: Shape(pagingQuery),
      response: PageOf(Tick),
    },
    preview: {
      method: 'POST',
      path: '/schedule-preview',
      summary: 'Say when a schedule would tick',
      permission: 'view',
      body: Timing,
      response: SchedulePreview,
    },
  }),
};
