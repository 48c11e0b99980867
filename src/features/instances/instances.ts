import type { BatchRun } from '../../contract/batch/group.ts';
import { openStatuses, type InstanceStatus } from '../../contract/batch/instance.ts';
import type { Platform } from '../../platform/feature.ts';
import { BatchStore } from './batch-store.ts';
import { QueueStore } from './queue-store.ts';
import { InstanceStore } from './store.ts';

export const SCHEDULER_LOOP = 'scheduler';
export const RUNNER_LOOP = 'runners';

/** `statuses` may be fewer than `steps` while the instances are being made. */
function batchStatus(steps: number, statuses: InstanceStatus[]): BatchRun['status'] {
  if (statuses.length < steps || statuses.some((status) => openStatuses.includes(status))) return 'RUNNING';
  if (statuses.some((status) => status === 'FAILED' || status === 'CANCELED')) return 'FAILED';
  return statuses.includes('SKIPPED') ? 'SKIPPED' : 'SUCCEEDED';
}

/** The instances of tasks, and the batch runs that they are steps of. */
export class Instances {
  readonly store: InstanceStore;
  readonly queue: QueueStore;
  readonly batches: BatchStore;
  readonly #loops: Platform['loops'];

  constructor({ db, loops }: Platform) {
    this.store = new InstanceStore(db);
    this.queue = new QueueStore(db);
    this.batches = new BatchStore(db);
    this.#loops = loops;
  }

  /** A batch run's status follows from its steps. Call this before relying on it. */
  async closeBatches(groupId?: string): Promise<void> {
    const running = await this.batches.running(groupId);
    if (running.length === 0) return;
    const statuses = await this.store.stepStatuses(running.map(({ _id }) => _id));
    for (const { _id, steps } of running) {
      const status = batchStatus(steps, statuses.get(_id) ?? []);
      if (status !== 'RUNNING') await this.batches.setStatus(_id, status);
    }
  }

  /** Has this process's runners look at the queue now. Those of other processes look within a second. */
  wakeRunners(): void {
    this.#loops.wakeAll(RUNNER_LOOP);
  }

  /** Likewise for the runners and the scheduler, after an instance was made or has ended. */
  stir(): void {
    this.wakeRunners();
    this.#loops.wakeAll(SCHEDULER_LOOP);
  }
}
