import type { BadRow, LogLine } from '../../contract/batch/execution.ts';
import { retryDefaults } from '../../contract/batch/instance.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { Platform } from '../../platform/feature.ts';
import { unmeasuredRun, type HistoryStore, type RunRecord } from '../history/index.ts';
import type { Instance, Instances } from '../instances/index.ts';
import type { Progress } from '../progress/index.ts';
import { withPaths, type TaskResource, type Tasks } from '../tasks/index.ts';
import { afterExecution, type Outcome, type RetryPolicy } from './next-step.ts';
import { RecordStore } from './record-store.ts';

export interface ExecutionParts {
  tasks: Tasks;
  instances: Instances;
  progress: Progress;
  history: HistoryStore;
}

export const timeoutOf = ({ timeoutSeconds = 86_400 }: TaskSpec): number => timeoutSeconds;

const ENDS: Record<Outcome, Pick<RunRecord, 'status' | 'endReason'>> = {
  succeeded: { status: 'SUCCEEDED', endReason: 'finished' },
  failed: { status: 'FAILED', endReason: 'failed' },
  invalid: { status: 'FAILED', endReason: 'failed' },
  lost: { status: 'FAILED', endReason: 'lost' },
  canceled: { status: 'CANCELED', endReason: 'canceled' },
  stopped: { status: 'CANCELED', endReason: 'stopped' },
};

/** The start and the end of an attempt at an instance, whoever does the work. */
export class Executions {
  readonly logs: RecordStore<LogLine>;
  readonly badRows: RecordStore<BadRow>;
  readonly #platform: Platform;
  readonly #parts: ExecutionParts;

  constructor(platform: Platform, parts: ExecutionParts) {
    this.logs = new RecordStore(platform.db, 'task_logs');
    this.badRows = new RecordStore(platform.db, 'task_bad_rows');
    this.#platform = platform;
    this.#parts = parts;
  }

  /**
   * Gives a claimed instance its history document. The number is drawn after the claim, so that of two executions that
   * held one slot the later has the higher.
   */
  async begin(task: TaskResource, instance: Instance): Promise<RunRecord> {
    const { tasks, progress, history } = this.#parts;
    const startDate = this.#platform.clock.now();
    const [number, datasetsOf] = await Promise.all([progress.numbers.next('execution'), tasks.datasets()]);
    const { reads, writes } = datasetsOf(withPaths(task.masked, instance.paths));
    const record: RunRecord = {
      id: instance.holder!,
      ...unmeasuredRun(),
      owner: task.id,
      number,
      version: 1,
      taskId: task.id,
      taskName: task.name,
      kind: 'batch',
      status: 'RUNNING',
      revision: task.revision,
      startDate,
      measuredBy: 'counters',
      schedule: instance.schedule,
      submitBy: instance.submitBy,
      sources: reads,
      targets: writes,
      validation: {},
      execution: {
        auditTrailId: number,
        instanceId: instance.id,
        attempt: instance.executions.length + 1,
        logicalTime: instance.logicalTime.toISOString(),
        runner: instance.runner,
        window: null,
        markBefore: null,
        markAfter: null,
        rowsRead: null,
        badRowsKept: 0,
      },
    };
    await history.save([{ record }], 0);
    return record;
  }

  /** Ends the history document, and then the instance. If another has ended the document, its word counts. */
  async end(
    instance: Instance,
    outcome: Outcome,
    changes: Partial<RunRecord>,
  ): Promise<Instance | undefined> {
    const { history, instances } = this.#parts;
    const now = this.#platform.clock.now();
    const run = await history.amend(instance.holder!, { ...changes, ...ENDS[outcome], endDate: now });
    const recorded = !run || run.endReason === ENDS[outcome].endReason ? outcome : outcomeOf(run);
    const { rows = null, rowsBad = null, error = null } = run ?? changes;
    const current = await instances.store.get(instance.id);
    if (current.holder !== instance.holder) return undefined;
    const ended = await instances.store.change(current, {
      ...afterExecution(
        current,
        recorded,
        recorded === 'succeeded' ? retryDefaults : await this.#policyOf(instance),
        now,
      ),
      executions: [...new Set([...current.executions, ...(run ? [run.id] : [])])],
      // An earlier attempt may have committed.
      rows: recorded !== 'succeeded' && current.intent && current.runtime ? null : rows,
      rowsBad,
      error,
    });
    instances.stir();
    return ended;
  }

  async #policyOf({ taskId, runtime }: Instance): Promise<RetryPolicy> {
    const { tasks } = this.#parts;
    const task = await tasks.set.findById(taskId);
    if (!task || runtime === null) return { ...retryDefaults, attempts: 1 };
    const { attempts, retryDelaySeconds } = {
      ...retryDefaults,
      ...(await tasks.groupOf(task.masked))?.masked,
      ...task.masked,
    };
    return { attempts, retryDelaySeconds };
  }
}

function outcomeOf({ endReason }: RunRecord): Outcome {
  return (
    (Object.keys(ENDS) as Outcome[]).find((outcome) => ENDS[outcome].endReason === endReason) ?? 'failed'
  );
}
