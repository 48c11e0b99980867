import type { Count } from '../jobs/index.ts';

/** Counts that only rise for as long as `lineage` stays the same, though one reading may lack some subtasks. */
export interface Reading {
  lineage: string;
  rows: number;
  /** Null for a program, whose bad rows are its own affair. */
  rowsBad: number | null;
  /** Rows of transactions that Kafka may have aborted during an outage. */
  atRisk: number;
  doubt: string | null;
}

export interface Ledger {
  /** From earlier lineages. */
  base: { rows: number; rowsBad: number };
  /** The highest of this lineage. */
  seen: Reading;
  flaws: number;
  flaw: string | null;
}

const BEGAN_AGAIN =
  'Flink began counting again, so some rows may be missing from the count or be in it twice.';

function possibleLoss(rows: number): string {
  return `Possible loss: an outage outlasted the transaction time-out, so Kafka may have dropped up to ${rows} of the counted rows.`;
}

export function advance(ledger: Ledger | undefined, reading: Reading): Ledger {
  const blank = { ...reading, rows: 0, rowsBad: reading.rowsBad && 0, atRisk: 0 };
  let next: Ledger = ledger ?? { base: { rows: 0, rowsBad: 0 }, seen: blank, flaws: 0, flaw: null };
  if (next.seen.lineage !== reading.lineage) {
    const { base, seen, flaws, flaw } = next;
    const counted = seen.rows > 0 || Boolean(seen.rowsBad);
    next = {
      base: { rows: base.rows + seen.rows, rowsBad: base.rowsBad + (seen.rowsBad ?? 0) },
      seen: blank,
      flaws: flaws + Number(counted),
      flaw: counted ? BEGAN_AGAIN : flaw,
    };
  }
  const { seen } = next;
  const risked = reading.atRisk - seen.atRisk;
  return {
    ...next,
    seen: {
      ...reading,
      rows: Math.max(seen.rows, reading.rows),
      rowsBad: reading.rowsBad === null ? null : Math.max(seen.rowsBad ?? 0, reading.rowsBad),
      atRisk: Math.max(seen.atRisk, reading.atRisk),
    },
    ...(risked > 0 && { flaws: next.flaws + 1, flaw: possibleLoss(risked) }),
  };
}

/** A restart loses nothing that a later reading would have had, so it is always safe. */
export function countOf(ledger: Ledger | undefined, since: Date | null): Count {
  if (!ledger) {
    const totals = {
      rows: null,
      rowsBad: null,
      measuredBy: null,
      doubt: 'Flink has reported no count.',
      flaws: 0,
      flaw: null,
    };
    return { ledger, totals, restart: 'safe', since };
  }
  const { base, seen, flaws, flaw } = ledger;
  const rowsBad = seen.rowsBad === null ? null : base.rowsBad + seen.rowsBad;
  const totals = {
    rows: base.rows + seen.rows,
    rowsBad,
    measuredBy: 'counters' as const,
    doubt: seen.doubt,
    flaws,
    flaw,
  };
  return { ledger, totals, restart: 'safe', since };
}
