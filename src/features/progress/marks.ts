import type { Mark, Watermark, WatermarkChange } from '../../contract/batch/incremental.ts';
import { invalidField } from '../../platform/errors.ts';
import { nanosOf } from '../loads/index.ts';
import type { TaskProgress } from './state.ts';

const isTimestamp = (text: string): boolean => nanosOf(text) !== null;
const isInteger = (text: string): boolean => /^-?\d{1,38}$/.test(text);

/** A mark as a user types it. Its type is the one given, else that of the mark so far, else what it looks like. */
export function typedMark({ value, type: given }: WatermarkChange, before: Mark | null): Mark | null {
  if (value === null) return null;
  const type =
    given ?? before?.type ?? (isInteger(value) ? 'integer' : isTimestamp(value) ? 'timestamp' : 'text');
  if (type === 'integer' && !isInteger(value))
    throw invalidField('/value', 'must be an integer, as the cursor is');
  if (type === 'timestamp' && !isTimestamp(value))
    throw invalidField('/value', 'must be a time such as 2026-01-31T09:30:00Z, as the cursor is');
  return { type, value };
}

export function watermarkView({ mark, markDate, markBy }: TaskProgress): Watermark {
  return {
    value: mark?.value ?? null,
    type: mark?.type ?? null,
    updateDate: markDate?.toISOString() ?? null,
    updatedBy: markBy,
  };
}
