/** Beyond this many, the oldest waiting dead letters are taken as passed, which keeps the ledger small. */
const MAX_WAITING = 2000;

/** A partition, as `<topic>/<number>`, and an offset in it. */
export type Origin = [partition: string, offset: number];

export interface PartitionReading {
  partition: string;
  /** A sink's committed offset, or a source's end offset. Null when a sink has no commit. */
  position: number | null;
  /** Where the connector begins, or began, in a partition that the tally does not know or that has no commit. */
  start: number | null;
  end: number;
}

export interface DeadLetterReading {
  topic: string;
  /** By partition: where to read on. */
  next: Record<string, number>;
  /** Of the new dead letters, in order. Null for one without context headers. */
  origins: (Origin | null)[];
  /** More are waiting than one sweep reads. */
  behind: boolean;
}

export interface OffsetReading {
  partitions: PartitionReading[];
  /** Every partition could be read. */
  complete: boolean;
  deadLetters: DeadLetterReading | null;
  /** A topic is compacted or transactional, so it has more offsets than records. */
  sparse: boolean;
}

/** What the offsets have added up to since the ledger was last settled. */
export interface OffsetTally {
  positions: Record<string, number>;
  passed: number;
  /** Dead letters, each origin once. */
  bad: number;
  /** The bad ones whose offset is not committed yet, so they are not among `passed`. They may be read and reported again. */
  waiting: Origin[];
  /** By partition: the highest origin of a dead letter. */
  lastBad: Record<string, number>;
  deadLetters: Pick<DeadLetterReading, 'topic' | 'next'> | null;
  /** A dead letter had no origin, so it could not be told from a repeat. */
  anonymous: boolean;
  sparse: boolean;
}

export function isCaughtUp({ partitions, complete, deadLetters }: OffsetReading): boolean {
  return (
    complete &&
    !deadLetters?.behind &&
    partitions.every(({ position, start, end }) => (position ?? start ?? 0) >= end)
  );
}

/** The first reading only sets where counting begins. */
export function startOffsetTally({ partitions, deadLetters, sparse }: OffsetReading): OffsetTally {
  return {
    positions: Object.fromEntries(
      partitions.map(({ partition, position, start }) => [partition, position ?? start ?? 0]),
    ),
    passed: 0,
    bad: 0,
    waiting: [],
    lastBad: {},
    deadLetters: deadLetters && { topic: deadLetters.topic, next: deadLetters.next },
    anonymous: false,
    sparse,
  };
}

/** Adds how far each partition has advanced. A step back is no work done, nor is any step when `jumped`. */
export function tallyOffsets(previous: OffsetTally, reading: OffsetReading, jumped: boolean): OffsetTally {
  const { partitions, deadLetters, sparse } = reading;
  const tally = {
    ...previous,
    sparse: previous.sparse || sparse,
    positions: { ...previous.positions },
    lastBad: { ...previous.lastBad },
  };
  for (const { partition, position, start } of partitions) {
    const before = previous.positions[partition] ?? start ?? position ?? 0;
    if (position !== null && !jumped) tally.passed += Math.max(0, position - before);
    tally.positions[partition] = position ?? start ?? before;
  }

  const waiting = new Map(previous.waiting.map((origin) => [origin.join(), origin]));
  for (const origin of deadLetters?.origins ?? []) {
    if (origin) {
      const [partition, offset] = origin;
      const lastBad = tally.lastBad[partition] ?? -1;
      const passedBefore = offset <= lastBad && offset < (previous.positions[partition] ?? 0);
      if (passedBefore || waiting.has(origin.join())) continue;
      waiting.set(origin.join(), origin);
      tally.lastBad[partition] = Math.max(lastBad, offset);
    } else tally.anonymous = true;
    tally.bad += 1;
  }
  const isWaiting = ([partition, offset]: Origin): boolean => offset >= (tally.positions[partition] ?? 0);
  tally.waiting = [...waiting.values()].filter(isWaiting).slice(-MAX_WAITING);
  // A bad record that was jumped over has been read all the same.
  if (jumped) tally.passed += waiting.size - tally.waiting.length;
  tally.deadLetters = deadLetters && { topic: deadLetters.topic, next: deadLetters.next };
  return tally;
}
