import { isDeepStrictEqual } from 'node:util';
import { asWritten } from '../../contract/as-written.ts';
import type { Draft, Sketch, Version } from '../../contract/batch/dataflows.ts';
import { taskKind, type Task, type TaskSpec } from '../../contract/batch/task.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { maskSecrets, restoreSecrets } from '../resources/index.ts';
import type { TaskResource, Tasks } from '../tasks/index.ts';
import { DraftStore, type StoredDraft } from './draft-store.ts';

const masked = (operators: Sketch): Sketch => maskSecrets({ operators }, taskKind.spec, []).operators;

/** A dataflow's spec is what is published. Its draft lies beside it, and makes no revision. */
export class Drafts {
  readonly store: DraftStore;
  readonly #platform: Platform;
  readonly #tasks: Tasks;

  constructor(platform: Platform, tasks: Tasks) {
    this.store = new DraftStore(platform);
    this.#platform = platform;
    this.#tasks = tasks;
  }

  /** Throws `not_found`, or `conflict` for a task of another type. */
  async dataflow(name: string): Promise<TaskResource> {
    const task = await this.#tasks.set.get(name);
    if (task.masked.type === 'dataflow') return task;
    throw new HeddleError('conflict', `The task "${name}" is not a dataflow.`);
  }

  /** The revisions that changed the operators, newest first. */
  async versions({ id, revision: to }: TaskResource): Promise<(Version & { clear: Sketch })[]> {
    const revisions = await this.#tasks.set.revisions(id, { from: 1, to });
    return revisions
      .filter(
        ({ spec: { operators } }, index) =>
          operators && !isDeepStrictEqual(operators, revisions[index + 1]?.spec.operators),
      )
      .map(({ revision, date, by, spec, masked: shown }) => ({
        revision,
        date: date.toISOString(),
        by,
        operators: shown.operators!,
        clear: spec.operators!,
      }));
  }

  async view(task: TaskResource): Promise<Draft> {
    const draft = await this.store.find(task.id);
    if (!draft)
      return {
        operators: task.masked.operators ?? {},
        saved: false,
        stale: false,
        updateDate: null,
        updatedBy: null,
      };
    const stale = draft.base !== (await this.#published(task));
    return {
      operators: masked(draft.operators),
      saved: true,
      stale,
      updateDate: draft.date.toISOString(),
      updatedBy: draft.by,
    };
  }

  async save(task: TaskResource, given: Sketch, by: string): Promise<void> {
    const draft = await this.store.find(task.id);
    const before = draft?.operators ?? task.spec.operators ?? {};
    const previous = { spec: { operators: before }, masked: { operators: masked(before) } };
    const { operators } = restoreSecrets({ operators: given }, previous, ({ operators: all }, [, name]) => {
      const { source, target } = (all[name!] ?? {}) as Record<string, { system?: string } | undefined>;
      return (source ?? target)?.system;
    }).spec;
    await this.#put(task, { operators, by, base: draft?.base });
  }

  async restore(task: TaskResource, revision: number, by: string): Promise<void> {
    const version = (await this.versions(task)).find((one) => one.revision === revision);
    if (!version) throw new HeddleError('not_found', `Revision ${revision} published no version.`);
    await this.#put(task, { operators: version.clear, by });
  }

  async publish(
    task: TaskResource,
    { force, dryRun, caller }: { force?: boolean; dryRun?: boolean; caller: string },
  ): Promise<Task> {
    const { set } = this.#tasks;
    if (task.masked.operators && !asWritten(task.masked).operators)
      throw new HeddleError('conflict', `The operators of "${task.name}" come from a template.`, {
        hint: 'Change the template.',
      });
    const draft = await this.store.find(task.id);
    if (!draft) throw new HeddleError('conflict', `The dataflow "${task.name}" has no draft.`);
    if (!force && draft.base !== (await this.#published(task))) {
      throw new HeddleError('conflict', 'Another version has been published since the draft was begun.', {
        hint: 'Discard the draft, or publish with force to replace that version.',
      });
    }
    const spec: TaskSpec = this.#platform.validator.check(taskKind.spec, {
      ...task.spec,
      operators: draft.operators,
    });
    const { resource } = await set.write(spec, { caller, dryRun, reason: 'published' });
    if (!dryRun) await this.store.delete(task.id, draft.date);
    return set.view(resource);
  }

  async #published(task: TaskResource): Promise<number> {
    return (await this.versions(task))[0]?.revision ?? 0;
  }

  async #put(
    task: TaskResource,
    draft: Pick<StoredDraft, 'operators' | 'by'> & { base?: number },
  ): Promise<void> {
    await this.store.save(task.id, {
      ...draft,
      base: draft.base ?? (await this.#published(task)),
      date: this.#platform.clock.now(),
    });
  }
}
