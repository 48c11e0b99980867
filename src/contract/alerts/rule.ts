import type { Static, TOptional, TUnsafe } from 'typebox';
import { Choice, Decimal, Flag, Items, Optional, Shape, Tagged, Text, Whole } from '../fields.ts';
import { commonSpecFields, commonViewFields, LabelSelector } from '../resource.ts';

const YEAR_SECONDS = 31_536_000;

/** What a rule means where it leaves a field out. */
export const ruleDefaults = {
  severity: 'warning',
  forSeconds: 0,
  clearAfterSeconds: 0,
  windowSeconds: 300,
  minRows: 1,
} as const;

/** Worst first. */
export const severities = ['critical', 'warning', 'info'] as const;
export const Severity = Choice(severities, 'How urgent it is.');
export type Severity = Static<typeof Severity>;

function Patterns(description: string): TUnsafe<string[]> {
  const pattern = Text('A name. `*` stands for any text, and a leading `!` leaves the matches out.', {
    minLength: 1,
    maxLength: 400,
  });
  return Items(pattern, description, { minItems: 1, maxItems: 100 });
}

const only = (things: string): TOptional<TUnsafe<string[]>> =>
  Optional(Patterns(`The ${things} to watch; all unless given.`));

const jobFields = { jobs: only('jobs'), engines: only('engines'), label: Optional(LabelSelector) };
const taskFields = { tasks: only('tasks'), groups: only('task groups'), label: Optional(LabelSelector) };
const groupFields = {
  groups: only('consumer groups'),
  topics: only('topics'),
  systems: only('Kafka systems'),
};

const Condition = Tagged(
  'type',
  [
    Shape({
      type: Choice(['job-failed'], 'A job is FAILED, DEGRADED or LOST.'),
      ...jobFields,
    }),
    Shape({
      type: Choice(['bad-rows'], "Too large a share of a job's recent rows were bad."),
      abovePercent: Decimal('The share of bad rows to pass; 0 for any bad row.', {
        minimum: 0,
        exclusiveMaximum: 100,
      }),
      windowSeconds: Optional(
        Whole(`How far back to look; ${ruleDefaults.windowSeconds} unless given.`, {
          minimum: 1,
          maximum: 86_400,
        }),
      ),
      minRows: Optional(
        Whole(
          `The fewest rows, good or bad, that the window must hold; ${ruleDefaults.minRows} unless given.`,
          {
            minimum: 1,
          },
        ),
      ),
      ...jobFields,
    }),
    Shape({
      type: Choice(['task-failed'], "A task's instance that ended last has failed."),
      ...taskFields,
    }),
    Shape({
      type: Choice(['task-late'], 'A task is behind its time. Give either limit, or both.'),
      seconds: Optional(
        Whole('How long after it was due an instance may still be open.', {
          minimum: 1,
          maximum: YEAR_SECONDS,
        }),
      ),
      noSuccessSeconds: Optional(
        Whole('How long it may go without a success.', { minimum: 1, maximum: YEAR_SECONDS }),
      ),
      ...taskFields,
    }),
    Shape({
      type: Choice(['consumer-lag'], 'A group is too far behind on a topic. Give either limit, or both.'),
      aboveRecords: Optional(Whole('The lag to pass, in records.', { minimum: 0 })),
      aboveSeconds: Optional(Whole('The age that the oldest waiting record must pass.', { minimum: 0 })),
      ...groupFields,
    }),
    Shape({
      type: Choice(['consumer-stalled'], 'Records wait for a group that has stopped committing.'),
      seconds: Whole('How long they must have waited with no commit.', { minimum: 1, maximum: YEAR_SECONDS }),
      includeEmpty: Optional(Flag('Also watches groups that have no members.')),
      ...groupFields,
    }),
    Shape({
      type: Choice(['topic-silent'], 'Nothing is being written to a topic.'),
      seconds: Whole('How long it must have gone without a write.', { minimum: 1, maximum: YEAR_SECONDS }),
      topics: Patterns('The topics to watch.'),
      systems: only('Kafka systems'),
    }),
    Shape({
      type: Choice(['slot-retention'], "A job's replication slot holds back too much log, or has lost some."),
      aboveBytes: Whole('The size of the log to pass.', { minimum: 0 }),
      slots: only('replication slots'),
      systems: only('PostgreSQL systems'),
    }),
    Shape({
      type: Choice(['table-stopped'], "A pipeline's table is STOPPED or FAILED."),
      pipelines: only('pipelines'),
      tables: only('source tables'),
    }),
    Shape({
      type: Choice(['files-quarantined'], 'A landing zone has files in quarantine.'),
      zones: only('landing zones'),
    }),
    Shape({
      type: Choice(['unreachable'], 'An engine or a system cannot be read.'),
      sources: Optional(
        Items(
          Choice(['connect', 'counters', 'flink', 'kafka', 'registry'], 'A kind of source, as in /status.'),
          'The kinds of source to watch; all unless given.',
          { minItems: 1, uniqueItems: true },
        ),
      ),
      names: only('engines and systems'),
    }),
  ],
  'What to watch for.',
);
export type Condition = Static<typeof Condition>;

export const ConditionType = Choice(
  [
    'job-failed',
    'bad-rows',
    'task-failed',
    'task-late',
    'consumer-lag',
    'consumer-stalled',
    'topic-silent',
    'slot-retention',
    'table-stopped',
    'files-quarantined',
    'unreachable',
  ],
  'The type of condition.',
);

const wait = { minimum: 0, maximum: 604_800 };

const ownFields = {
  condition: Condition,
  severity: Optional(Choice(severities, `How urgent it is; ${ruleDefaults.severity} unless given.`)),
  forSeconds: Optional(
    Whole('How long the condition must hold before the alert fires; 0 unless given.', wait),
  ),
  clearAfterSeconds: Optional(
    Whole('How long the condition must be gone before the alert clears; 0 unless given.', wait),
  ),
  channels: Optional(
    Items(Text('An alert channel.'), 'Where to send its alerts. Without any, they are only listed.', {
      maxItems: 20,
      uniqueItems: true,
    }),
  ),
  disabled: Optional(Flag('Switches the rule off, which ends its alerts.')),
};

const AlertRuleSpec = Shape({ ...commonSpecFields, ...ownFields });
export type AlertRuleSpec = Static<typeof AlertRuleSpec>;

const AlertRule = Shape({
  ...commonViewFields,
  ...ownFields,
  firing: Whole('How many of its alerts are firing.'),
  pending: Whole('How many of its alerts are waiting out `forSeconds`.'),
});
export type AlertRule = Static<typeof AlertRule>;

export const alertRuleKind = {
  kind: 'AlertRule',
  collection: 'alert-rules',
  noun: 'alert rule',
  spec: AlertRuleSpec,
  view: AlertRule,
  filters: {},
  sortable: ['name', 'firing', 'updateDate'],
  permission: 'edit',
} as const;
