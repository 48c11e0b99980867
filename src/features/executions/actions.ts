import { openStatuses, type InstanceStatus } from '../../contract/batch/instance.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError } from '../../platform/errors.ts';
import { ending, placementOf, type Instance } from '../instances/index.ts';
import { pathFreezer } from '../tasks/index.ts';
import type { ExecutionParts, Executions } from './executions.ts';

export interface Order {
  id: string;
  caller: string;
  comment?: string;
}

const COMMENTS_KEPT = 100;

function refuse({ status }: Instance, verb: string, hint?: string): never {
  throw new HeddleError('conflict', `An instance that is ${status} cannot be ${verb}.`, { hint });
}

/** What operators do to instances. */
export class Actions {
  /** Each is told of an instance after an operator has changed it. */
  readonly listeners: ((instance: Instance) => Promise<void>)[] = [];
  readonly #clock: Clock;
  readonly #parts: ExecutionParts & { executions: Executions };

  constructor(clock: Clock, parts: ExecutionParts & { executions: Executions }) {
    this.#clock = clock;
    this.#parts = parts;
  }

  /** With the task as it is now, paths included, and all its attempts anew. A step of a failed ancestor still waits. */
  retry(order: Order): Promise<Instance> {
    const { tasks } = this.#parts;
    return this.#act(order, 'retried', async (instance) => {
      if (['QUEUED', 'RUNNING', 'SUCCEEDED'].includes(instance.status)) refuse(instance, 'retried');
      const task = await tasks.set.findById(instance.taskId);
      if (!task || task.deleted)
        throw new HeddleError('conflict', `The task "${instance.taskName}" has been deleted.`);
      const group = (await tasks.groupOf(task.masked))?.masked;
      const waits = instance.status !== 'RETRYING';
      return {
        ...placementOf(task.masked, group),
        status: waits ? 'QUEUED' : 'RETRYING',
        gated: waits && Boolean(group?.dependsOn?.length),
        paths: pathFreezer(instance.logicalTime, instance.timeZone, instance.file)(task.masked),
        notBefore: new Date(0),
        failures: 0,
        losses: 0,
        reason: null,
        endDate: null,
        outcomeDate: null,
      };
    });
  }

  async cancel(order: Order): Promise<Instance> {
    const instance = await this.#act(order, 'canceled', (current) => {
      if (!openStatuses.includes(current.status)) refuse(current, 'canceled');
      return current.status === 'RUNNING' ? { canceled: true } : ending('CANCELED', this.#clock.now());
    });
    const hasNoRunner = instance.status === 'RUNNING' && instance.runtime === null;
    return (hasNoRunner && (await this.#parts.executions.end(instance, 'canceled', {}))) || instance;
  }

  mark(order: Order, status: Extract<InstanceStatus, 'SUCCEEDED' | 'FAILED' | 'SKIPPED'>): Promise<Instance> {
    return this.#act(order, `marked as ${status}`, (instance) =>
      instance.status === 'RUNNING'
        ? refuse(instance, 'marked', 'Cancel it first.')
        : ending(status, this.#clock.now()),
    );
  }

  async #act(
    { id, caller: by, comment }: Order,
    action: string,
    decide: (instance: Instance) => Partial<Instance> | Promise<Partial<Instance>>,
  ): Promise<Instance> {
    const { instances } = this.#parts;
    for (;;) {
      const instance = await instances.store.get(id);
      const entry = { date: this.#clock.now().toISOString(), by, action, comment: comment || null };
      const comments = [...instance.comments, entry].slice(-COMMENTS_KEPT);
      const changed = await instances.store.change(instance, { ...(await decide(instance)), comments });
      if (!changed) continue;
      if (changed.batchRun) await instances.batches.setStatus(changed.batchRun, 'RUNNING');
      for (const listener of this.listeners) await listener(changed);
      instances.stir();
      return changed;
    }
  }
}
