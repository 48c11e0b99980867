import { MAX_BACKFILL } from '../../contract/batch/index.ts';
import type { Timing } from '../../contract/batch/schedule.ts';
import { invalidField } from '../../platform/errors.ts';
import { ticksBetween } from '../schedules/index.ts';
import type { Instance } from './instance.ts';

/** The instances of a backfill. Those of an incremental task cover [from, to) with no gap or overlap. Throws `invalid`. */
export function backfillSlices(
  timing: Timing | undefined,
  incremental: boolean,
  from: Date,
  to: Date,
): Pick<Instance, 'logicalTime' | 'range'>[] {
  if (!(incremental ? from < to : from <= to)) throw invalidField('/to', 'must be later than from');
  if (!incremental && !timing?.cron) {
    const hint = 'To run it for one time, give that as the logicalTime of a run.';
    throw invalidField(
      '/from',
      'means nothing to a task that is neither incremental nor on a cron schedule',
      hint,
    );
  }
  const after = new Date(from.getTime() - (incremental ? 0 : 1));
  const ticks = timing?.cron ? ticksBetween(timing, after, to, MAX_BACKFILL + 1) : [];
  const times = incremental ? [...ticks.filter((tick) => tick < to), to] : ticks;
  if (times.length === 0) throw invalidField('/to', 'leaves no tick in the range');
  if (times.length > MAX_BACKFILL)
    throw invalidField('/to', `makes more than ${MAX_BACKFILL} instances`, 'Backfill the range in parts.');
  return times.map((logicalTime, index) => ({
    logicalTime,
    range: incremental
      ? { from: (times[index - 1] ?? from).toISOString(), before: logicalTime.toISOString() }
      : null,
  }));
}
