import type { LoadWindow } from '../../contract/batch/incremental.ts';
import { builtInTypeOf, type StepEnd } from '../../contract/batch/task.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError, notFound } from '../../platform/errors.ts';
import { momentOf } from '../../platform/moments.ts';
import { newId } from '../../platform/mongo.ts';
import { ending, type Instance, type Requests } from '../instances/index.ts';
import type { Gain } from '../progress/index.ts';
import type { TaskResource } from '../tasks/index.ts';
import { timeoutOf, type ExecutionParts, type Executions } from './executions.ts';

/** A step whose request died half way frees its task after this. */
const STARTING_MS = 10_000;

/** The executions of external tasks, which another tool starts and ends. */
export class Steps {
  readonly #clock: Clock;
  readonly #parts: ExecutionParts & { executions: Executions; requests: Requests };

  constructor(clock: Clock, parts: ExecutionParts & { executions: Executions; requests: Requests }) {
    this.#clock = clock;
    this.#parts = parts;
  }

  async start(name: string, caller: string): Promise<LoadWindow> {
    const { instances, executions, progress, history } = this.#parts;
    const task = await this.#external(name);
    const start = momentOf(this.#clock);
    const instance = await this.#claim(task, caller);
    const run = await executions.begin(task, { ...instance, submitBy: caller });
    const course = await progress.course(task, instance, { number: run.number, start });
    const { window } = course;
    await history.amend(run.id, { execution: { ...run.execution!, window } });
    const changes = {
      window,
      executions: [...instance.executions, run.id],
      intent: JSON.stringify(course.gain(undefined)),
    };
    if (await instances.queue.renew(instance, changes, timeoutOf(task.masked) * 1000)) return window!;
    throw new HeddleError('conflict', 'The step was ended before it had started.', {
      hint: 'Start another.',
    });
  }

  /** Repeating a request that has ended the step gives the same answer. */
  async end(
    name: string,
    auditTrailId: string,
    { status, rows = null, rowsBad = null, error }: StepEnd,
  ): Promise<Instance> {
    const { instances, executions, progress, history } = this.#parts;
    const task = await this.#external(name);
    const run = await history.numbered(task.id, Number(auditTrailId));
    if (!run?.execution) throw notFound(`step of "${name}" with the audit-trail id`, auditTrailId);
    const instance = await instances.store.get(run.execution.instanceId);
    if (instance.holder !== run.id) {
      if (run.status === status) return instance;
      throw new HeddleError('conflict', `The step ${auditTrailId} has ended already, as ${run.status}.`);
    }
    const counts = { rows, rowsBad };
    if (status === 'SUCCEEDED') {
      const gain = JSON.parse(instance.intent ?? '{}') as Partial<Gain>;
      await progress.advance(instance, run.number, {
        ...gain,
        ...counts,
        instanceId: instance.id,
        by: `execution ${run.number}`,
      });
    }
    const failure = status === 'FAILED' ? (error ?? 'Its tool reported a failure.') : null;
    const changes = { ...counts, error: failure, measuredBy: rows === null ? null : ('counters' as const) };
    return (
      (await executions.end(instance, failure === null ? 'succeeded' : 'failed', changes)) ??
      instances.store.get(instance.id)
    );
  }

  async #external(name: string): Promise<TaskResource> {
    const task = await this.#parts.tasks.set.get(name);
    if (builtInTypeOf(task.masked) === 'external') return task;
    throw new HeddleError('conflict', `Heddle runs the task "${name}" itself.`, {
      hint: 'Steps are for tasks of type external.',
    });
  }

  async #claim(task: TaskResource, caller: string): Promise<Instance> {
    const { instances, requests } = this.#parts;
    const busy = new HeddleError('conflict', `A step of the task "${task.name}" is still running.`, {
      hint: 'End it, or cancel its instance.',
    });
    if ((await instances.store.open([task.id])).get(task.id)?.RUNNING) throw busy;
    const waiting = await instances.queue.waitingOf(task.id);
    const ready = waiting.find(({ gated }) => !gated);
    if (!ready && waiting[0])
      throw new HeddleError(
        'conflict',
        `The task "${task.name}" cannot start yet. ${waiting[0].reason ?? 'It waits for other groups.'}`,
      );
    const instance = ready ?? (await requests.run(task, undefined, { caller }));
    const now = this.#clock.now();
    const changes = {
      holder: newId(),
      taskSlot: `${task.id}/0`,
      startDate: instance.startDate ?? now,
      gated: false,
      reason: null,
    };
    const claimed = await instances.queue.claim(instance, changes, STARTING_MS);
    if (claimed) return claimed;
    if (!ready) await instances.store.change(instance, ending('SKIPPED', now, 'Another step started first.'));
    throw busy;
  }
}
