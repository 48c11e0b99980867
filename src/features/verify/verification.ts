import { setTimeout as sleep } from 'node:timers/promises';
import { hasCode } from '../../platform/errors.ts';
import { printTable, visit, type DatabaseSystem } from '../databases/index.ts';
import { compare, type Comparison, type Pair, type Side } from './compare.ts';
import { verdictOf, type Circumstances, type Verdict } from './verdict.ts';

const MAX_ROUNDS = 3;
const LIMIT_MS = 24 * 3_600_000;

export interface Verification {
  source: DatabaseSystem;
  target: DatabaseSystem;
  flagged: boolean;
  tables: (Pair & Pick<Circumstances, 'copied'>)[];
  /** Between rounds, for the pipeline to catch up and for its state to be read anew. */
  pauseMs: number;
  /** How each table stands now, by the name of its source. */
  states(): Promise<Map<string, Circumstances['state']>>;
  /** A later verdict on a table replaces the earlier. */
  record(table: string, verdict: Verdict): Promise<void>;
}

async function compareInRounds(from: Side, to: Side, work: Verification, signal: AbortSignal): Promise<void> {
  let open = work.tables.map((table): { table: typeof table; earlier?: Comparison } => ({ table }));
  for (let round = 0; round < MAX_ROUNDS && open.length > 0; round++) {
    if (round > 0) await sleep(work.pauseMs, undefined, { signal });
    const states = await work.states();
    const unsettled: typeof open = [];
    for (const { table, earlier } of open) {
      const name = printTable(table.source);
      let verdict: Verdict;
      try {
        const comparison = await compare(from, to, table, work.flagged);
        verdict = verdictOf(comparison, { earlier, state: states.get(name), copied: table.copied });
        if (verdict.is === 'unsettled') unsettled.push({ table, earlier: comparison });
      } catch (error) {
        if (!hasCode(error, 'invalid')) throw error;
        verdict = { is: 'unread', detail: error.message, rows: null };
      }
      await work.record(name, verdict);
    }
    open = unsettled;
  }
}

/** Compares one table at a time, and again those that may differ only by changes in flight. */
export function verify(work: Verification, signal: AbortSignal): Promise<void> {
  const terms = { signal, limitMs: LIMIT_MS };
  return visit(work.source, terms, (session, dialect) =>
    visit(work.target, terms, (other, otherDialect) =>
      compareInRounds({ session, dialect }, { session: other, dialect: otherDialect }, work, signal),
    ),
  );
}
