import type { Static } from 'typebox';
import { Choice, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { subjectFields } from './alert.ts';

export const MAX_SILENCE_SECONDS = 31_536_000;

const rule = Text('Covers only the alerts of rules with this name. `*` stands for any text.', {
  minLength: 1,
  maxLength: 400,
});
const subject = Shape(
  subjectFields,
  'Covers only the alerts whose subject has each of these fields. `*` stands for any text.',
);
const comment = Text('Why.', { maxLength: 2000 });

export const NewSilence = Shape(
  {
    rule: Optional(rule),
    subject: Optional(subject),
    comment: Optional(comment),
    startDate: Optional(Time('When it starts; now unless given.')),
    endDate: Optional(Time('When it ends. Give this or `seconds`.')),
    seconds: Optional(Whole('How long it lasts.', { minimum: 1, maximum: MAX_SILENCE_SECONDS })),
  },
  'It needs a rule or a subject. The rule `*` covers every alert.',
);
export type NewSilence = Static<typeof NewSilence>;

export const SilenceState = Choice(['ACTIVE', 'SCHEDULED', 'ENDED'], 'Whether it is in force.');

export const Silence = Shape({
  id: Text('Names it.'),
  rule: Nullable(rule),
  subject,
  comment: Nullable(comment),
  state: SilenceState,
  startDate: Time('When it starts.'),
  endDate: Time('When it ends.'),
  createdBy: Text('Who made it.'),
});
export type Silence = Static<typeof Silence>;
