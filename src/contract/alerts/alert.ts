import type { Static } from 'typebox';
import { Choice, Decimal, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { ConditionType, Severity } from './rule.ts';

const name = { minLength: 1, maxLength: 1000 };

export const subjectFields = {
  job: Optional(Text('A job.', name)),
  task: Optional(Text('A task.', name)),
  group: Optional(Text('A consumer group.', name)),
  topic: Optional(Text('A topic.', name)),
  pipeline: Optional(Text('A pipeline.', name)),
  table: Optional(Text("A pipeline's source table.", name)),
  slot: Optional(Text('A replication slot.', name)),
  zone: Optional(Text('A landing zone.', name)),
  source: Optional(Text('A kind of source, as in /status.', name)),
  engine: Optional(Text('An engine.', name)),
  system: Optional(Text('A system.', name)),
};

const Subject = Shape(subjectFields, 'What the alert is about.');
export type Subject = Static<typeof Subject>;

/** Worst first. */
export const alertStates = ['FIRING', 'PENDING', 'RESOLVED'] as const;
export const AlertState = Choice(
  alertStates,
  "PENDING: the condition holds, but not yet for the rule's `forSeconds`.",
);

const Notification = Shape({
  channel: Text('The alert channel.'),
  event: Choice(['fired', 'resolved'], 'What it tells.'),
  status: Choice(['WAITING', 'SENT', 'FAILED'], 'FAILED: Heddle has given up.'),
  attempts: Whole('How often it was tried.'),
  sentDate: Nullable(Time('When the channel took it.')),
  error: Nullable(Text('Why the last attempt failed.')),
});

/** The fields that a webhook gets too. */
const noticeFields = {
  id: Text('Names this alert from the time it starts until it ends.'),
  rule: Text('The alert rule.'),
  type: ConditionType,
  severity: Severity,
  subject: Subject,
  summary: Text('What is wrong, in a sentence, as of the last reading in which the condition held.'),
  description: Nullable(Text("The rule's description.")),
  value: Nullable(
    Decimal(
      "That reading's percentage of bad rows, lag in records, bytes of log or number of files, for the conditions that have one.",
    ),
  ),
  startDate: Time('Since when the condition has held.'),
  fireDate: Nullable(Time('When it fired.')),
  endDate: Nullable(Time('When it was resolved.')),
  resolution: Nullable(
    Choice(
      ['cleared', 'withdrawn'],
      'cleared: the condition stopped holding. withdrawn: the subject or the rule is gone, or the rule no longer watches it.',
    ),
  ),
};

export const Alert = Shape({
  ...noticeFields,
  state: AlertState,
  unknownSince: Nullable(
    Time('Since when its subject cannot be read. Meanwhile it neither fires nor clears.'),
  ),
  silenced: Flag('Whether a silence covers it now.'),
  notifications: Items(Notification, 'What its channels were told, or are still to be told.'),
});
export type Alert = Static<typeof Alert>;

/** One event of one alert, as a channel is told of it. */
export type Notice = Pick<Alert, keyof typeof noticeFields> & {
  event: Static<typeof Notification>['event'];
  /** The rule's labels. */
  labels: Record<string, string>;
};
