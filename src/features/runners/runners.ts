import type { TaskInstance } from '../../contract/batch/instance.ts';
import type { Runner } from '../../contract/batch/runtime.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { listPage } from '../../platform/listing.ts';
import { instanceView, RUNNER_LOOP, type Instance } from '../instances/index.ts';
import type { RunnerParts } from './attempt.ts';
import { limitsOf } from './claim.ts';
import { slotsFor } from './dispatch.ts';
import { Pool } from './pool.ts';
import { RunnerStore } from './store.ts';

export class Runners {
  readonly #platform: Platform;
  readonly #parts: RunnerParts;
  readonly #store: RunnerStore;

  constructor(platform: Platform, parts: RunnerParts) {
    this.#platform = platform;
    this.#parts = parts;
    this.#store = new RunnerStore(platform.db);
  }

  /** Those of every process. */
  async views(): Promise<Runner[]> {
    const [records, pools, occupants] = await Promise.all([
      this.#store.all(),
      this.#platform.loops.heldKeys(RUNNER_LOOP),
      this.#parts.instances.queue.occupants(),
    ]);
    return records.map(({ _id: name, pool, runtime, host, enabled }) => {
      const work = occupants.find(({ runner, status }) => runner === name && status === 'RUNNING');
      const state = !pools.includes(pool) ? 'OFFLINE' : work ? 'BUSY' : enabled ? 'IDLE' : 'OFF';
      return {
        name,
        runtime,
        host,
        state,
        enabled,
        taskName: work?.taskName ?? null,
        instanceId: work?.id ?? null,
      };
    });
  }

  /** Says of each that is queued what keeps it from starting. */
  async present(instances: Instance[]): Promise<TaskInstance[]> {
    if (!instances.some(({ status }) => status === 'QUEUED' || status === 'RETRYING'))
      return instances.map((one) => instanceView(one));
    const [runners, occupants] = await Promise.all([this.views(), this.#parts.instances.queue.occupants()]);
    const obstacle = async (instance: Instance): Promise<string | null> => {
      const { runtime, taskId, group, gated } = instance;
      // It has started since it was read.
      if (occupants.some(({ id, status }) => id === instance.id && status === 'RUNNING')) return null;
      if (gated) return 'Waits for the groups that it depends on.';
      if (runtime === null) return 'Waits for its tool to start a step.';
      const own = runners.filter(
        (runner) => runner.runtime === runtime && runner.enabled && runner.state !== 'OFFLINE',
      );
      if (own.length === 0) return `Waits for a runner: the runtime "${runtime}" has none that is on.`;
      const task = await this.#parts.tasks.set.findById(taskId);
      const slots = task && slotsFor(instance, await limitsOf(this.#parts, task, instance), occupants);
      if (slots === 'task') return 'Waits for an earlier instance of its task.';
      if (slots === 'group') return `Waits for its group "${group}", which is at its concurrency.`;
      return own.every(({ state }) => state === 'BUSY') ? 'Waits for a free runner.' : null;
    };
    const known = new Map<string, Promise<string | null>>();
    return Promise.all(
      instances.map(async (instance) => {
        const { status, taskId, gated, taskSlot } = instance;
        if (status !== 'QUEUED' && status !== 'RETRYING') return instanceView(instance);
        const key = `${taskId}/${gated}/${taskSlot}`;
        if (!known.has(key)) known.set(key, obstacle(instance));
        return instanceView(instance, await known.get(key));
      }),
    );
  }

  /** Runs the tasks of a runtime in this process. */
  working(runtime: string): Feature {
    const pool = new Pool(this.#platform, this.#parts, this.#store, runtime);
    return { loops: [pool.loop()], close: () => pool.drain() };
  }

  feature(): Feature {
    const { clock, loops } = this.#platform;
    const forget = async (): Promise<void> =>
      this.#store.forget(await loops.heldKeys(RUNNER_LOOP), clock.now());
    const setEnabled = async (name: string, enabled: boolean): Promise<Runner> => {
      await this.#store.setEnabled(name, enabled);
      this.#parts.instances.wakeRunners();
      const runner = (await this.views()).find((candidate) => candidate.name === name);
      if (!runner) throw notFound('runner', name);
      return runner;
    };
    return {
      loops: [{ name: 'runner-expiry', everySeconds: 3600, begin: () => forget }],
      handlers: {
        'runners.list': async ({ query }) => {
          const runners = (await this.views()).filter(
            ({ runtime }) => (query.runtime ?? runtime) === runtime,
          );
          return listPage(runners, query, {
            sort: 'name',
            searched: ({ name, taskName }) => [name, taskName],
          });
        },
        'runners.enable': ({ params }) => setEnabled(params.name, true),
        'runners.disable': ({ params }) => setEnabled(params.name, false),
      },
    };
  }
}
