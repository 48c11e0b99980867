import { builtInTypeOf } from '../../contract/batch/task.ts';
import { createHash, randomUUID } from 'node:crypto';
import type { ScheduleSpec } from '../../contract/batch/schedule.ts';
import type { Clock } from '../../platform/clock.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { momentOf } from '../../platform/moments.ts';
import { pathFreezer, type GroupResource, type TaskResource, type Tasks } from '../tasks/index.ts';
import { backfillSlices } from './backfill.ts';
import { batchRunId, type BatchRecord } from './batch-store.ts';
import { newInstance, type Instance, type Occasion } from './instance.ts';
import type { Instances } from './instances.ts';

export interface Asker {
  caller: string;
  idempotencyKey?: string;
}

function keyOf(kind: string, { idempotencyKey = randomUUID() }: Asker): string {
  return `${kind}/${createHash('sha256').update(idempotencyKey).digest('base64url')}`;
}

function timeAt(path: string, text: string): Date {
  const time = new Date(text);
  if (Number.isNaN(time.getTime())) throw invalidField(path, 'is not a time');
  return time;
}

/** Makes the instances that users ask for. */
export class Requests {
  readonly #clock: Clock;
  readonly #tasks: Tasks;
  readonly #instances: Instances;

  constructor(clock: Clock, tasks: Tasks, instances: Instances) {
    this.#clock = clock;
    this.#tasks = tasks;
    this.#instances = instances;
  }

  async run(task: TaskResource, time: string | undefined, asker: Asker): Promise<Instance> {
    const [group, schedule] = await Promise.all([this.#tasks.groupOf(task.masked), this.#scheduleOf(task)]);
    const occasion = {
      key: keyOf('run', asker),
      logicalTime: this.#logicalTime(time),
      trigger: 'manual',
    } as const;
    const [instance] = await this.#add(task, [this.#make(task, group, schedule, occasion, asker)]);
    return instance!;
  }

  async backfill(
    task: TaskResource,
    range: { from: string; to: string },
    dryRun: boolean,
    asker: Asker,
  ): Promise<Instance[]> {
    const [group, schedule] = await Promise.all([this.#tasks.groupOf(task.masked), this.#scheduleOf(task)]);
    const { incremental } = task.masked;
    const key = keyOf('backfill', asker);
    const slices = backfillSlices(
      schedule,
      !!incremental || builtInTypeOf(task.masked) === 'external',
      timeAt('/from', range.from),
      timeAt('/to', range.to),
    );
    // Behind what is due already, in the order of the range.
    const rank = this.#clock.now();
    const made = slices.map((slice, index) =>
      this.#make(
        task,
        group,
        schedule,
        { ...slice, rank, key: `${key}/${index}`, trigger: 'backfill' },
        asker,
      ),
    );
    return dryRun ? made : this.#add(task, made);
  }

  async runGroup(group: GroupResource, time: string | undefined, asker: Asker): Promise<BatchRecord> {
    const { batches, store } = this.#instances;
    const start = momentOf(this.#clock);
    const members = (await this.#tasks.set.all()).filter(
      ({ masked }) => masked.group === group.name && !masked.disabled,
    );
    if (members.length === 0)
      throw new HeddleError('conflict', `The task group "${group.name}" has no task that is switched on.`);
    const schedules = new Map(
      (await this.#tasks.schedules.set.all()).map(({ name, masked }) => [name, masked]),
    );
    const key = keyOf('batch', asker);
    const _id = batchRunId(group.id, key);
    const createDate = this.#clock.now();
    await batches.add([
      {
        _id,
        groupId: group.id,
        group: group.name,
        logicalTime: this.#logicalTime(time),
        createDate,
        start,
        steps: members.length,
      },
    ]);
    const batch = (await batches.find(_id))!;
    const occasion = { key, logicalTime: batch.logicalTime, trigger: 'manual', batchRun: _id } as const;
    await store.add(
      members.map((task) => this.#make(task, group, schedules.get(task.masked.schedule!), occasion, asker)),
    );
    this.#instances.stir();
    return batch;
  }

  #logicalTime(time: string | undefined): Date {
    return time === undefined ? this.#clock.now() : timeAt('/logicalTime', time);
  }

  async #scheduleOf({ masked: { schedule } }: TaskResource): Promise<ScheduleSpec | undefined> {
    return schedule === undefined ? undefined : (await this.#tasks.schedules.set.find(schedule))?.masked;
  }

  #make(
    task: TaskResource,
    group: GroupResource | undefined,
    { timeZone = 'UTC' }: { timeZone?: string } = {},
    occasion: Omit<Occasion, 'schedule' | 'submitBy' | 'timeZone' | 'paths'>,
    { caller: submitBy }: Asker,
  ): Instance {
    const now = this.#clock.now();
    const paths = pathFreezer(occasion.logicalTime, timeZone)(task.masked);
    return newInstance(
      task,
      group?.masked,
      { rank: now, ...occasion, schedule: occasion.trigger, submitBy, timeZone, paths },
      now,
    );
  }

  async #add(task: TaskResource, instances: Instance[]): Promise<Instance[]> {
    const { store } = this.#instances;
    await store.add(instances);
    const stored = await store.withKeys(
      task.id,
      instances.map(({ key }) => key),
    );
    this.#instances.stir();
    return stored;
  }
}
