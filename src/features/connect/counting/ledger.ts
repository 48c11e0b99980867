import type { Count, Observed, Subject, Totals } from '../../jobs/index.ts';
import {
  EMPTY_COUNTER_TALLY,
  NO_AMOUNTS,
  tallyCounters,
  type CounterReading,
  type CounterStep,
  type CounterTally,
} from './counter-tally.ts';
import {
  isCaughtUp,
  startOffsetTally,
  tallyOffsets,
  type OffsetReading,
  type OffsetTally,
} from './offset-tally.ts';
import { weigh } from './weigh.ts';

/**
 * A connector's rows are tallied twice, from its tasks' counters and from its offsets. Whenever it is at rest the two
 * are weighed, the result is added to `settled`, and both start again from zero. So when the counters break, the
 * offsets cover exactly the same stretch.
 */
export interface Ledger {
  settled: { rows: number; bad: number } & Pick<Totals, 'measuredBy' | 'flaws' | 'flaw'>;
  counters: CounterTally | null;
  offsets: OffsetTally | null;
  /** The offsets were first read while rows were on their way. */
  late: boolean;
  /** The status at the last reading, if the connector was not moving rows then. */
  idle: string | null;
  /** Set if it was held, and had stopped, at the last reading of its offsets. */
  held: Subject['held'];
}

/** One sweep's readings of one connector, taken in this order: status, commits, counters, end offsets, dead letters. */
export interface Reading {
  status: Observed['status'] | undefined;
  isSink: boolean;
  /** `errors.tolerance` is `all`. */
  tolerant: boolean;
  mayDrop: boolean;
  held: Subject['held'];
  /** Null for an engine without metrics URLs. */
  counters: CounterReading | null;
  /** Null when Kafka could not be read. */
  offsets: OffsetReading | null;
}

const EMPTY: Ledger = {
  settled: { rows: 0, bad: 0, measuredBy: null, flaws: 0, flaw: null },
  counters: null,
  offsets: null,
  late: false,
  idle: null,
  held: null,
};

function stepCounters(
  previous: Ledger | undefined,
  { counters, isSink, status }: Reading,
): CounterStep | null {
  if (!counters) return null;
  // Counters that are switched on in mid-life reach back further than the offsets' tally, or not as far.
  const broken = previous && status ? 'The counters were not read from the start.' : null;
  const tally = previous?.counters ?? { ...EMPTY_COUNTER_TALLY, broken };
  return tallyCounters(
    previous?.held === 'work' ? { ...tally, broken: 'A copy of the connector did some of its work.' } : tally,
    counters,
    isSink,
  );
}

function stepOffsets(
  previous: Ledger | undefined,
  reading: Reading,
  counters: CounterTally | null,
  idle: string | null,
): Pick<Ledger, 'offsets' | 'late' | 'held'> {
  const { offsets, isSink, status } = reading;
  const ledger = previous ?? EMPTY;
  const held = (status === 'STOPPED' ? reading.held : null) ?? (offsets ? null : ledger.held);
  if (!offsets) return { offsets: ledger.offsets, late: ledger.late, held };
  if (ledger.offsets) {
    // What is written to an idle source's topics is someone else's.
    const jumped = isSink ? ledger.held === 'offsets' : idle !== null && idle === ledger.idle;
    return { offsets: tallyOffsets(ledger.offsets, offsets, jumped), late: ledger.late, held };
  }
  const { seen, rows, bad } = counters ?? NO_AMOUNTS;
  const late = status !== undefined && (counters ? !isCaughtUp(offsets) : previous !== undefined);
  return { offsets: { ...startOffsetTally(offsets), passed: isSink ? seen : rows, bad }, late, held };
}

/** At rest, nothing is between being read and being committed. */
function isAtRest(
  { offsets: tally }: Ledger,
  { status, isSink, offsets, counters }: Reading,
  step: CounterStep | null,
): boolean {
  if (!step || step.unread) return false;
  if (!tally) return true;
  if (!offsets?.complete) return false;
  if (!isSink) return true;
  if (tally.waiting.length > 0 || offsets.deadLetters?.behind) return false;
  const halted =
    status === 'FAILED'
      ? [...counters!.states.values()].every((state) => state === 'FAILED')
      : counters!.tasks.size === 0 && (status ?? 'STOPPED') === 'STOPPED';
  return isCaughtUp(offsets) || (halted && step.still);
}

function restartRisk({ counters }: Reading, step: CounterStep | null): Count['restart'] {
  if (!counters || !step || counters.tasks.size === 0) return 'safe';
  const states = [...counters.states.values()];
  if (states.every((state) => state === 'FAILED')) return 'safe';
  if (states.includes('RUNNING')) return 'moving';
  if ([...counters.states.keys()].every((id) => counters.tasks.get(id)?.seen === 0)) return 'fresh';
  return step.still ? 'drained' : 'moving';
}

export function advanceLedger(
  previous: Ledger | undefined,
  reading: Reading,
): Pick<Count, 'totals' | 'restart'> & { ledger: Ledger } {
  const status = reading.status ?? 'ABSENT';
  const idle = ['ABSENT', 'PAUSED', 'STOPPED', 'FAILED'].includes(status) ? status : null;
  const step = stepCounters(previous, reading);
  const counters = step?.tally ?? null;
  const { settled } = previous ?? EMPTY;
  const ledger: Ledger = { settled, counters, idle, ...stepOffsets(previous, reading, counters, idle) };

  const atRest = isAtRest(ledger, reading, step);
  const open = weigh(ledger, reading, { atRest, unread: step?.unread ?? false });
  const isEmpty = open.rows === 0 && !open.bad && !open.doubt;
  const totals: Totals = {
    rows: open.rows === null ? null : settled.rows + open.rows,
    rowsBad: open.bad === null ? null : settled.bad + open.bad,
    measuredBy: isEmpty && counters ? (settled.measuredBy ?? 'counters') : open.measuredBy,
    doubt: atRest ? null : open.doubt,
    flaws: settled.flaws + Number(atRest && open.doubt !== null),
    flaw: (atRest && open.doubt) || settled.flaw,
  };
  const restart = restartRisk(reading, step);
  if (!atRest) return { ledger, totals, restart };

  const { rows, rowsBad, measuredBy, flaws, flaw } = totals;
  const anew: Ledger = {
    ...ledger,
    settled: { rows: rows ?? settled.rows, bad: rowsBad ?? settled.bad, measuredBy, flaws, flaw },
    counters: { ...EMPTY_COUNTER_TALLY, last: counters!.last },
    offsets: ledger.offsets && { ...ledger.offsets, passed: 0, bad: 0, anonymous: false },
    late: false,
  };
  return { ledger: anew, totals, restart };
}
