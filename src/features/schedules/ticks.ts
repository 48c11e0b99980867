import { Cron } from 'croner';
import type { SchedulePreview, Timing } from '../../contract/batch/schedule.ts';
import { invalidField, messageOf } from '../../platform/errors.ts';

const PREVIEWED = 5;

function cronOf({ cron, timeZone = 'UTC' }: Timing): Cron {
  return new Cron(cron!, { timezone: timeZone, mode: '5-or-6-parts', sloppyRanges: true });
}

/** The first `most` ticks after `after` and not after `through`, in order. */
export function ticksBetween(timing: Timing, after: Date, through: Date | null, most: number): Date[] {
  const isIn = (tick: Date | null): tick is Date =>
    tick !== null && tick > after && (!through || tick <= through);
  if (timing.at) return [new Date(timing.at)].filter(isIn);
  const cron = cronOf(timing);
  const ticks: Date[] = [];
  while (ticks.length < most) {
    const tick = cron.nextRun(ticks.at(-1) ?? after);
    if (!isIn(tick)) break;
    ticks.push(tick);
  }
  return ticks;
}

/** Throws `invalid`. */
export function checkTiming(timing: Timing, now: Date): void {
  const { cron, at, timeZone } = timing;
  if ((cron === undefined) === (at === undefined))
    throw invalidField('/cron', at ? 'cannot be given together with at' : 'is required, unless at is given');
  try {
    new Intl.DateTimeFormat('en', { timeZone }).format(now);
  } catch {
    throw invalidField('/timeZone', 'is not a time zone', 'Name it as in Europe/Berlin or America/New_York.');
  }
  if (at !== undefined) {
    if (Number.isNaN(Date.parse(at))) throw invalidField('/at', 'is not a time');
    return;
  }
  const hint =
    'The fields are minute, hour, day, month and weekday, as in 30 2 * * MON-FRI. Seconds may come first.';
  if (!/^\s*(@\w+|\S+(\s+\S+){4,5})\s*$/.test(cron!))
    throw invalidField('/cron', 'must have five or six fields', hint);
  let ticks: Date[];
  try {
    ticks = ticksBetween(timing, now, null, 1);
  } catch (error) {
    throw invalidField('/cron', messageOf(error).replace(/^Cron\w*: /, ''), hint);
  }
  if (ticks.length === 0) throw invalidField('/cron', 'names no time that will come');
}

export function previewOf(timing: Timing, now: Date): SchedulePreview {
  const { at, timeZone = 'UTC' } = timing;
  const when = at
    ? `Once, on ${new Date(at).toLocaleString('en-GB', { timeZone, dateStyle: 'long', timeStyle: 'short' })}`
    : cronOf(timing)
        .describe()!
        .replace(/^At every/, 'Every')
        .replace(/\.$/, '');
  return {
    words: `${when} (${timeZone})`,
    nextTicks: ticksBetween(timing, now, null, PREVIEWED).map((tick) => tick.toISOString()),
  };
}
