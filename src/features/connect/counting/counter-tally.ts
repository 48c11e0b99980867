/** Records read, and of those the good and the bad. The rest were filtered out, or are still on their way. */
export interface Amounts {
  seen: number;
  rows: number;
  bad: number;
}

/** One task's counters, which start at zero whenever the task starts. */
export interface TaskReading extends Amounts {
  /** When the task's Kafka client was made. Null if the agent does not say, or the task has failed. */
  epoch: number | null;
}

export interface CounterReading {
  /** Connect's state of each task, read before the counters. */
  states: Map<number, string>;
  tasks: Map<number, TaskReading>;
  /** Every agent answered, so a task that none of them reports is not running. */
  allAgentsRead: boolean;
}

interface LastReading extends TaskReading {
  state: string;
  gone?: true;
  /** A reading with a new epoch and the same counts was passed over. */
  torn?: true;
}

/** What the counters have added up to since the ledger was last settled. */
export interface CounterTally extends Amounts {
  last: Record<string, LastReading>;
  /** A task started again, or could have without it showing. */
  restarted: boolean;
  /** Why the tally cannot be trusted, if so. */
  broken: string | null;
}

export interface CounterStep {
  tally: CounterTally;
  /** No task's counters moved. */
  still: boolean;
  /** A task is running and its counters could not be read. */
  unread: boolean;
}

const UNSEEN_RESET = 'A task started again before its last counters were read.';
const FAILED_SINK = 'A task failed, and may not have delivered all that it was handed.';

export const NO_AMOUNTS: Amounts = { seen: 0, rows: 0, bad: 0 };
export const EMPTY_COUNTER_TALLY: CounterTally = { ...NO_AMOUNTS, last: {}, restarted: false, broken: null };

function isReset(before: LastReading, now: TaskReading, state: string): boolean {
  if (now.seen < before.seen) return true;
  if (now.epoch !== null && before.epoch !== null) return now.epoch !== before.epoch;
  return (
    before.gone === true || (before.state === 'FAILED' && (state !== 'FAILED' || now.seen !== before.seen))
  );
}

/** Adds what each task has done since its last reading. */
export function tallyCounters(
  previous: CounterTally,
  { states, tasks, allAgentsRead }: CounterReading,
  isSink: boolean,
): CounterStep {
  const tally = { ...previous, last: { ...previous.last } };
  let still = true;
  let unread = false;

  for (const [id, now] of tasks) {
    const before = previous.last[id];
    const state = states.get(id) ?? 'RUNNING';
    const reset = before !== undefined && isReset(before, now, state);
    tally.restarted ||= reset || !before || now.epoch === null;
    // An agent reads one bean after another, so it can pair an old task's counters with its successor's epoch.
    if (reset && now.seen === before.seen && now.seen > 0 && !before.torn && !before.gone) {
      tally.last[id] = { ...before, torn: true };
      still = false;
      continue;
    }
    if (before?.state === 'FAILED' && state === 'FAILED' && !reset) continue;

    const base = before && !reset ? before : NO_AMOUNTS;
    for (const field of ['seen', 'rows', 'bad'] as const) tally[field] += now[field] - base[field];
    still &&=
      before !== undefined &&
      !reset &&
      now.seen === before.seen &&
      now.rows === before.rows &&
      now.bad === before.bad;
    // A paused task may have been resumed since, unless its successor is still at zero.
    const wasFinal =
      before?.gone || before?.state === 'FAILED' || (before?.state === 'PAUSED' && now.seen === 0);
    if (reset && !wasFinal) tally.broken = UNSEEN_RESET;
    if (isSink && state === 'FAILED' && now.seen > 0) tally.broken = FAILED_SINK;

    tally.last[id] = { ...now, state, epoch: now.epoch ?? (reset ? null : (before?.epoch ?? null)) };
  }

  for (const id of new Set([...states.keys(), ...Object.keys(previous.last).map(Number)])) {
    if (tasks.has(id)) continue;
    const before = previous.last[id];
    const state = states.get(id);
    if (before && !before.gone && (allAgentsRead || state === undefined)) {
      tally.last[id] = { ...before, gone: true };
      tally.restarted = true;
      still = false;
      if (before.state !== 'PAUSED' && before.state !== 'FAILED') tally.broken = UNSEEN_RESET;
    } else if (state === 'RUNNING' || (state !== undefined && !allAgentsRead && before?.state !== state)) {
      unread = true;
    }
  }
  return { tally, still, unread };
}
