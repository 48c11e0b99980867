import type { Static, TUnsafe } from 'typebox';
import { Choice, Fields, Nullable, Optional, Shape, Tagged, Text, Time, Whole } from '../fields.ts';
import { Key } from './ends/common.ts';

const UNIT_SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 };

/** Seconds, or text such as 15m. */
function Span(description: string): TUnsafe<number | string> {
  const limits = { minimum: 0, maximum: 1e12, pattern: '^\\d{1,7} ?[smhd]$' };
  return { ...Fields<number | string>(description), type: ['number', 'string'], ...limits } as TUnsafe<
    number | string
  >;
}

export function secondsOf(span: number | string = 0): number {
  return typeof span === 'number'
    ? span
    : parseInt(span) * UNIT_SECONDS[span.at(-1) as keyof typeof UNIT_SECONDS];
}

const StepType = Choice(
  ['DEF', 'ILO', 'FUL', 'INL', 'WIL'],
  'DEF (the default) reads the window; ILO everything, once; FUL everything, each time; INL the rows that are new or changed, by key; WIL a window of a fixed length.',
);
export type StepType = Static<typeof StepType>;

const MarkType = Choice(['timestamp', 'integer', 'text'], 'How marks are compared.');

export const WindowIncremental = Shape(
  {
    by: Choice(['window'], 'Reads the rows from the last success up to the start of the run.'),
    column: Optional(Text('The timestamp that the window applies to.')),
    stepType: Optional(StepType),
    resume: Optional(
      Choice(
        ['batch', 'step'],
        "Goes on from the batch's last success, or the step's own. It is step for a target that only appends, else batch, unless given.",
      ),
    ),
    length: Optional(Span('For WIL: the length of the window, in seconds or as text such as 7d.')),
    key: Optional(Key('The columns that identify a row, for INL and lookBack.')),
    lookBack: Optional(Span('A margin to read again, for late commits: seconds, or text such as 15m.')),
  },
  'Loads by window.',
);

export const Incremental = Tagged(
  'by',
  [
    Shape({
      by: Choice(['watermark'], 'Reads the rows whose cursor is past the greatest one loaded.'),
      column: Optional(Text('The cursor: a timestamp, an integer or text. A topic needs none.')),
      key: Optional(
        Key('The columns that identify a row. With them, rows that tie with the mark are not lost.'),
      ),
      lookBack: Optional(
        Span(
          "A margin to read again, for late commits: seconds, text such as 15m, or an integer cursor's units.",
        ),
      ),
    }),
    WindowIncremental,
  ],
  'Reads only what is new. Without it, every run reads everything.',
);
export type Incremental = Static<typeof Incremental>;

export const Mark = Shape({
  type: MarkType,
  value: Text("The cursor at the source's full precision. A topic's is JSON: the next offset by partition."),
});
export type Mark = Static<typeof Mark>;

export const Watermark = Shape({
  value: Nullable(Mark.properties.value),
  type: Nullable(MarkType),
  updateDate: Nullable(Time('When it last moved.')),
  updatedBy: Nullable(Text('The execution or the user that moved it.')),
});
export type Watermark = Static<typeof Watermark>;

export const WatermarkChange = Shape({
  value: Nullable(
    Text('Rows up to and including this cursor count as loaded. Null starts over.', { maxLength: 100_000 }),
  ),
  type: Optional(MarkType),
});
export type WatermarkChange = Static<typeof WatermarkChange>;

/** UTC text with seven fractional digits. */
export const Moment = (description: string): TUnsafe<string> =>
  Text(description, { pattern: '^\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d\\.\\d{7}Z$' });

export const WindowOverride = Shape(
  {
    from: Time('Where the next window starts.'),
    before: Optional(
      Nullable(Time('Where it ends. With this, the run is a reload and counts as no progress.')),
    ),
  },
  'A window that a user has set.',
);
export type WindowOverride = Static<typeof WindowOverride>;

export const LoadWindow = Shape(
  {
    processStepId: Whole("The task's number."),
    processStepLabel: Text("The task's name."),
    processStepType: StepType,
    loadBatchId: Nullable(Whole("The number of the task's group.")),
    auditTrailId: Nullable(Whole('The number of the running execution. Null makes the row a preview.')),
    assertionTimeFrom: Nullable(Moment('When that execution started.')),
    highEndTimestamp: Moment('The time that stands for "until further notice".'),
    deltaExportTimeStampFrom: Moment('The first moment of the window.'),
    deltaExportTimeStampBefore: Moment('The first moment after the window.'),
    override: Nullable(WindowOverride),
  },
  'The time that a step reads.',
);
export type LoadWindow = Static<typeof LoadWindow>;
