import { secondsOf, type LoadWindow } from '../../contract/batch/incremental.ts';
import { builtInTypeOf, type TaskSpec } from '../../contract/batch/task.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { secondsBefore, toMoment } from '../../platform/moments.ts';
import type { Instance, Instances } from '../instances/index.ts';
import type { Advance, Extent } from '../loads/index.ts';
import { onlyAppends, withFormats, type TaskResource, type Tasks } from '../tasks/index.ts';
import { MemoryStore } from './memory-store.ts';
import { NumberStore } from './number-store.ts';
import { withGain, type Gain, type TaskProgress } from './state.ts';
import { ProgressStore } from './store.ts';
import { windowOf, type StepRules, type Window } from './windows.ts';

const VERY_START = toMoment('0001-01-01T00:00:00Z');

/** What an execution is to read, and what its success will be worth. */
export interface Course {
  /** Null when there is nothing to read. */
  extent: Extent | null;
  window: LoadWindow | null;
  markBefore: string | null;
  gain(advance: Advance | undefined): Pick<Gain, 'moved' | 'window' | 'usedOverride'>;
}

/** An execution as its window names it. */
interface Step {
  number: number;
  start: string;
}

export function loadsByWindow(task: TaskSpec): boolean {
  return builtInTypeOf(task) === 'external' || task.incremental?.by === 'window';
}

function rulesOf(task: TaskSpec): StepRules {
  const own = task.incremental?.by === 'window' ? task.incremental : undefined;
  return {
    stepType: own?.stepType ?? 'DEF',
    resume: own?.resume ?? (onlyAppends(withFormats(task)) ? 'step' : 'batch'),
    lookBackSeconds: secondsOf(own?.lookBack),
    lengthSeconds: secondsOf(own?.length),
  };
}

/** Watermarks and load windows. */
export class Progress {
  readonly store: ProgressStore;
  readonly memories: MemoryStore;
  readonly numbers: NumberStore;
  readonly #platform: Platform;
  readonly #tasks: Tasks;
  readonly #instances: Instances;

  constructor(platform: Platform, tasks: Tasks, instances: Instances) {
    this.store = new ProgressStore(platform.db);
    this.memories = new MemoryStore(platform.db);
    this.numbers = new NumberStore(platform.db);
    this.#platform = platform;
    this.#tasks = tasks;
    this.#instances = instances;
  }

  /** Call it once every commit in doubt is settled. */
  async course(task: TaskResource, instance: Instance, step: Step): Promise<Course> {
    const { incremental } = task.masked;
    const still = { window: null, markBefore: null, gain: () => ({}) };
    if (!incremental && !loadsByWindow(task.masked)) return { ...still, extent: { by: 'all' } };
    const progress = await this.store.get(task.id);
    if (instance.range) {
      const [from, before] = [toMoment(instance.range.from), toMoment(instance.range.before)];
      const window = await this.#row(task, { from, before }, { ...progress, override: null }, step);
      return { ...still, window, extent: { by: 'window', from, before, memory: null, keepFrom: null } };
    }
    return incremental?.by === 'watermark'
      ? byWatermark(progress, incremental.column ?? null)
      : this.#byWindow(task, instance, step, progress);
  }

  /** Call it only after the target has committed. */
  async advance(instance: Instance, fence: number, gain: Gain): Promise<void> {
    const { taskId, batchRun } = instance;
    const { memory } = await this.store.update(taskId, (progress) =>
      withGain(progress, gain, this.#platform.clock.now()),
    );
    if (batchRun && gain.window) await this.#instances.batches.noteLoaded(batchRun, taskId);
    if (gain.moved) await this.memories.prune(taskId, fence, memory);
  }

  /** The window of the task's running execution, or else the one that its next would get. */
  async preview(task: TaskResource): Promise<LoadWindow> {
    const { RUNNING, RETRYING, QUEUED } = (await this.#instances.store.open([task.id])).get(task.id) ?? {};
    if (RUNNING?.first.window) return RUNNING.first.window;
    const batchRun = (RUNNING ?? RETRYING ?? QUEUED)?.first.batchRun;
    const batchStart = batchRun ? (await this.#instances.batches.find(batchRun))?.start : null;
    const progress = await this.store.get(task.id);
    const window = await this.#window(task, progress, batchStart ?? toMoment(this.#platform.config.highEnd));
    return this.#row(task, window, progress, null);
  }

  async #byWindow(
    task: TaskResource,
    { batchRun }: Instance,
    step: Step,
    progress: TaskProgress,
  ): Promise<Course> {
    const end = batchRun ? await this.#instances.batches.start(batchRun, step.start) : step.start;
    const window = await this.#window(task, progress, end);
    const { stepType, lookBackSeconds } = rulesOf(task.masked);
    const { from, before, empty } = window;
    const keeps = window.progress && stepType === 'DEF' && lookBackSeconds > 0;
    const memory = progress.override ? null : progress.memory;
    const extent: Extent =
      stepType === 'INL' && task.masked.source
        ? { by: 'changes', memory }
        : {
            by: 'window',
            from: from === VERY_START ? null : from,
            before,
            memory: keeps ? memory : null,
            keepFrom: keeps ? secondsBefore(before, lookBackSeconds) : null,
          };
    return {
      extent: empty ? null : extent,
      window: await this.#row(task, window, progress, step),
      markBefore: null,
      gain: (advance) => ({
        usedOverride: progress.override?.id,
        ...(window.progress && {
          window: { before, solo: !batchRun },
          moved: { mark: progress.mark, memory: advance?.memory ?? null, basis: progress.basis },
        }),
      }),
    };
  }

  async #window(task: TaskResource, progress: TaskProgress, end: string): Promise<Window> {
    const rules = rulesOf(task.masked);
    const group = rules.resume === 'batch' ? await this.#tasks.groupOf(task.masked) : undefined;
    if (group) await this.#instances.closeBatches(group.id);
    const batchStart = group ? await this.#instances.batches.lastGoodStart(group.id, task.id) : null;
    return windowOf(rules, { ...progress, lowEnd: toMoment(this.#platform.config.lowEnd), end, batchStart });
  }

  async #row(
    task: TaskResource,
    window: Pick<Window, 'from' | 'before'>,
    { override }: TaskProgress,
    step: Step | null,
  ): Promise<LoadWindow> {
    const group = await this.#tasks.groupOf(task.masked);
    return {
      processStepId: await this.numbers.of('task', task.id),
      processStepLabel: task.name,
      processStepType: rulesOf(task.masked).stepType,
      loadBatchId: group ? await this.numbers.of('group', group.id) : null,
      auditTrailId: step?.number ?? null,
      assertionTimeFrom: step?.start ?? null,
      highEndTimestamp: toMoment(this.#platform.config.highEnd),
      deltaExportTimeStampFrom: window.from,
      deltaExportTimeStampBefore: window.before,
      override: override && { from: override.from, before: override.before ?? null },
    };
  }
}

function byWatermark({ mark, memory, basis }: TaskProgress, column: string | null): Course {
  if (mark && mark.column !== column) {
    throw new HeddleError(
      'invalid',
      `The watermark was kept for ${mark.column ?? "a topic's offsets"}, and the task now goes by ${column ?? 'offsets'}.`,
      {
        hint: 'Set the watermark for the new cursor, or clear it to start over.',
      },
    );
  }
  return {
    extent: { by: 'watermark', mark: mark && { type: mark.type, value: mark.value }, memory: mark && memory },
    window: null,
    markBefore: mark?.value ?? null,
    gain: (advance) =>
      advance?.mark ? { moved: { mark: { ...advance.mark, column }, memory: advance.memory, basis } } : {},
  };
}
