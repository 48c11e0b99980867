import type { Static } from 'typebox';
import { Optional, Shape, Time, Whole } from './fields.ts';

export const MAX_POINTS = 2000;

export const SeriesQuery = Shape({
  from: Optional(Time('The start; an hour before the end unless given.')),
  to: Optional(Time('The end; now unless given.')),
  step: Optional(
    Whole(`Seconds between points. It is widened to give at most ${MAX_POINTS}.`, {
      minimum: 1,
      maximum: 31_536_000,
    }),
  ),
});
export type SeriesQuery = Static<typeof SeriesQuery>;

/** The fields that describe the range of any series in an answer. */
export const seriesRangeFields = {
  from: Time('The start of the range.'),
  to: Time('The end of the range.'),
  step: Whole('Seconds between points.'),
};
