import type { Totals } from '../../jobs/index.ts';
import type { CounterTally } from './counter-tally.ts';
import type { OffsetTally } from './offset-tally.ts';

/** The rows since the ledger was last settled. */
export interface Stretch extends Pick<Totals, 'rows' | 'measuredBy' | 'doubt'> {
  bad: number | null;
}

interface Tallies {
  counters: CounterTally | null;
  offsets: OffsetTally | null;
  late: boolean;
}

interface Connector {
  isSink: boolean;
  tolerant: boolean;
  mayDrop: boolean;
  /** This sweep's reading, or null if Kafka could not be read. */
  offsets: { complete: boolean; deadLetters: { behind: boolean } | null } | null;
}

const UNREAD = "A worker's counters could not be read.";

function sinkDoubt(
  tally: OffsetTally,
  late: boolean,
  { tolerant, mayDrop, offsets }: Connector,
): string | null {
  if (!offsets?.complete) return "Kafka's offsets could not be read.";
  if (late) return 'The offsets were first read while rows were on their way.';
  if (tally.sparse)
    return 'Counted from offsets, and a compacted or transactional topic has more offsets than records.';
  if (mayDrop) return 'Counted from offsets, which include the records that a transform drops.';
  if (tolerant && !tally.deadLetters)
    return 'Counted from offsets, which include the bad rows that the job skips.';
  if (tally.anonymous) return 'Dead letters without context headers cannot be told from repeats.';
  return offsets.deadLetters?.behind ? 'The dead letters are still being read.' : null;
}

function byOffsets({ counters, offsets, late }: Tallies, connector: Connector): Stretch {
  if (!offsets || (!connector.isSink && Object.keys(offsets.positions).length === 0)) {
    const doubt = offsets
      ? 'The topics that it writes are not known yet.'
      : "Neither the workers' counters nor Kafka's offsets can be read.";
    return { rows: null, bad: null, measuredBy: null, doubt };
  }
  const measuredBy = 'offsets';
  if (!connector.isSink) {
    const doubt =
      "Counted from the growth of its topics, which includes other writers' records and transaction markers.";
    return { rows: offsets.passed, bad: counters?.bad ?? null, measuredBy, doubt };
  }
  const doubt = sinkDoubt(offsets, late, connector);
  if (connector.tolerant && !offsets.deadLetters) {
    const bad = counters?.bad ?? null;
    return { rows: Math.max(0, offsets.passed - (bad ?? 0)), bad, measuredBy, doubt };
  }
  return {
    rows: Math.max(0, offsets.passed - offsets.bad + offsets.waiting.length),
    bad: offsets.bad,
    measuredBy,
    doubt,
  };
}

/** Commits are read before counters, so they can be ahead only if a reset hid; at rest they are behind only if records were read twice. */
function sinkCountersHold(
  counters: CounterTally,
  offsets: OffsetTally,
  late: boolean,
  atRest: boolean,
): boolean {
  const agree = offsets.passed === counters.seen && (!offsets.deadLetters || offsets.bad === counters.bad);
  if (atRest && agree) return true;
  if (counters.broken) return false;
  if (late) return true;
  const hiddenReset = counters.restarted && !offsets.sparse && (atRest || offsets.passed > counters.seen);
  return !hiddenReset && !(atRest && offsets.passed < counters.seen);
}

/** Chooses between the counters and the offsets. The counters win unless something speaks against them. */
export function weigh(
  tallies: Tallies,
  connector: Connector,
  { atRest, unread }: { atRest: boolean; unread: boolean },
): Stretch {
  const { counters, offsets, late } = tallies;
  const fromOffsets = byOffsets(tallies, connector);
  if (!counters) return fromOffsets;
  const fromCounters = {
    rows: Math.max(0, counters.rows),
    bad: counters.bad,
    measuredBy: 'counters',
    doubt: null,
  } as const;
  const larger = (doubt: string): Stretch => ({
    ...((fromOffsets.rows ?? 0) > fromCounters.rows ? fromOffsets : fromCounters),
    doubt,
  });

  if (unread) {
    if (Object.keys(counters.last).length > 0)
      return connector.isSink && counters.broken && offsets
        ? { ...fromOffsets, doubt: UNREAD }
        : larger(UNREAD);
    return { ...byOffsets({ ...tallies, counters: null }, connector), doubt: UNREAD };
  }
  if (fromOffsets.rows === null) return { ...fromCounters, doubt: counters.broken };
  if (connector.isSink)
    return sinkCountersHold(counters, offsets!, late, atRest) ? fromCounters : fromOffsets;
  // Topics that grew by just what was counted prove nothing: a task that was cut off may still have records on their way.
  return counters.broken ? larger(counters.broken) : fromCounters;
}
