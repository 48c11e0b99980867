import type { Clock } from '../../platform/clock.ts';
import type { ExecutionParts, Executions } from '../executions/index.ts';
import type { RunRecord } from '../history/index.ts';
import { ending, type Instance } from '../instances/index.ts';
import type { Load, Receipt } from '../loads/index.ts';
import type { Gain } from '../progress/index.ts';
import type { Journal } from './journal.ts';

/** Stored before a commit: all that is left to do if the receipt shows that it went through. */
export interface Intent {
  runId: string;
  fence: number;
  gain: Gain;
  summary: Partial<RunRecord>;
}

/**
 * An instance that ended with its commit in doubt may have moved the target on, or left its files half published. Only
 * those of the same slot are settled: a topic keeps receipts by slot, and none of them can start meanwhile.
 */
export async function settleOthers(
  { instances, progress, history }: ExecutionParts,
  { taskId, taskSlot }: Instance,
  load: Load,
  journal: Journal,
  clock: Clock,
): Promise<void> {
  for (const other of await instances.store.inDoubt(taskId, taskSlot!)) {
    const { runId, fence, gain, summary } = JSON.parse(other.intent!) as Intent;
    if ((await load.settle(other.id))?.fence !== fence) {
      await instances.store.change(other, { intent: null });
      continue;
    }
    journal.log('warn', `Execution ${fence} had committed after all. Its rows and its progress count.`);
    await progress.advance(other, fence, gain);
    await history.correct(runId, { ...summary, status: 'SUCCEEDED', endReason: 'finished', error: null });
    const ended = ending('SUCCEEDED', other.endDate ?? clock.now());
    await instances.store.change(other, {
      ...ended,
      intent: null,
      error: null,
      rows: gain.rows,
      rowsBad: gain.rowsBad,
    });
    if (other.batchRun) await instances.batches.setStatus(other.batchRun, 'RUNNING');
  }
}

/** An earlier attempt committed, and died before it could say so. Gives what this one's history document is to say. */
export async function recover(
  { progress, executions }: ExecutionParts & { executions: Executions },
  instance: Instance,
  { fence }: Receipt,
  journal: Journal,
): Promise<Partial<RunRecord>> {
  journal.log('info', `The target holds the receipt of execution ${fence}, so nothing is loaded again.`);
  const intent = JSON.parse(instance.intent ?? 'null') as Intent | null;
  if (intent?.fence !== fence) return { rows: 0, rowsBad: 0 };
  await progress.advance(instance, fence, intent.gain);
  for await (const rows of executions.badRows.chunks(intent.runId)) await journal.setAside(rows);
  const { window, markBefore, markAfter, rowsRead } = intent.summary.execution!;
  return { ...intent.summary, execution: { ...journal.execution, window, markBefore, markAfter, rowsRead } };
}
