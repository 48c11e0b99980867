import { HeddleError } from '../../platform/errors.ts';
import type { Findings, LoadContext } from '../loads/index.ts';
import type { Counts } from './job.ts';

const ROW_COUNT = 'row-count';

type Verdict = Findings['validation'][string];

/** Extends the copy's own verdict, which holds what was staged against what was written, back to Flink's counts. */
function verdictOn(flink: Counts, { rowsRead, rows, validation }: Partial<Findings>): Verdict | undefined {
  const own = validation?.[ROW_COUNT];
  if (!own) return undefined;
  const staged = rowsRead! - flink.rowsBad;
  const counts = {
    read: flink.rowsRead,
    rejected: flink.rowsBad,
    selected: flink.rows,
    staged,
    written: rows ?? 0,
  };
  const parts = Object.entries(counts).map(([what, count]) => `${count.toLocaleString('en-US')} ${what}`);
  return { passed: own.passed && staged === flink.rows, detail: `Rows: ${parts.join(', ')}.` };
}

/** The context for the copy of a job's result. The copy reads the query's rows, where the task has read its inputs'. */
export function withFlinkCounts(context: LoadContext, counts: () => Counts): LoadContext {
  const copied: Partial<Findings> = {};
  return {
    ...context,
    report(findings) {
      const verdict = verdictOn(counts(), Object.assign(copied, findings));
      const validation = { ...copied.validation, ...(verdict && { [ROW_COUNT]: verdict }) };
      context.report({ ...copied, rowsRead: counts().rowsRead, validation });
    },
    beforeCommit(advance) {
      const { passed, detail } = verdictOn(counts(), copied)!;
      if (passed) return context.beforeCommit(advance);
      throw new HeddleError('conflict', `The check ${ROW_COUNT} failed, so nothing was written. ${detail}`);
    },
  };
}
