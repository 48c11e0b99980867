import { openStatuses } from '../../contract/batch/instance.ts';
import type { AssetLoad } from '../../contract/landing/asset.ts';
import type { Platform } from '../../platform/feature.ts';
import { same } from '../../platform/same.ts';
import type { Actions } from '../executions/index.ts';
import { newInstance, type Instance, type Instances } from '../instances/index.ts';
import { pathFreezer, type Tasks } from '../tasks/index.ts';
import type { AssetStore } from './asset-store.ts';
import { arrivedFile, type AssetRecord } from './asset.ts';
import { laneOf, type Routing } from './router.ts';

export interface LoadingParts {
  tasks: Tasks;
  instances: Instances;
  actions: Actions;
}

const NOT_STARTED = { instanceId: null, status: null, runId: null, rows: null, rowsBad: null, error: null };

/** A file has one instance for each trigger, however often it is retried, so the target's receipt prevents a second load. */
const keyOf = ({ id }: AssetRecord, { trigger }: AssetLoad): string => `file/${id}/${trigger}`;
const isOpen = ({ status }: AssetLoad | Instance): boolean =>
  status === null || openStatuses.includes(status);

function following(load: AssetLoad, instance: Instance): AssetLoad {
  const { id: instanceId, status, executions, rows, rowsBad, error, reason } = instance;
  return {
    ...load,
    instanceId,
    status,
    runId: executions.at(-1) ?? null,
    rows,
    rowsBad,
    error: reason ?? error,
  };
}

function failureOf({ taskName, status, error }: AssetLoad): string {
  const what = status === 'FAILED' ? 'failed' : `was ${status!.toLowerCase()}`;
  return `The task "${taskName}" ${what}${error ? `: ${error}` : '.'}`;
}

/** Gives assets their instances, and follows those to their end. Every step can be repeated. */
export class Loader {
  readonly #platform: Platform;
  readonly #assets: AssetStore;
  readonly #parts: LoadingParts;

  constructor(platform: Platform, assets: AssetStore, parts: LoadingParts) {
    this.#platform = platform;
    this.#assets = assets;
    this.#parts = parts;
  }

  /** The loads are stored before their instances are made, so that a crash cannot send a file two ways. */
  async start(asset: AssetRecord, routing: Routing): Promise<void> {
    const done = asset.loads.filter(({ status }) => status === 'SUCCEEDED');
    if (routing.refusal !== null) {
      await this.#assets.change(asset, { ...this.#ending([routing.refusal]), loads: done });
      return;
    }
    const loads = [...done];
    for (const route of routing.routes.filter(
      ({ trigger }) => !done.some((load) => load.trigger === trigger),
    )) {
      const task = await this.#parts.tasks.set.find(route.taskName);
      // It was deleted just now. The next turn routes the file anew.
      if (!task) return;
      loads.push({ ...route, taskId: task.id, ...NOT_STARTED });
    }
    const planned = await this.#assets.change(asset, {
      status: 'LOADING',
      lane: laneOf(routing),
      entity: routing.entity,
      date: routing.date ?? asset.createDate,
      loads,
    });
    this.#platform.log.debug({ asset: asset.id, step: 'planned' }, 'a file went on');
    if (planned) await this.follow([planned]);
  }

  /** Gives those that are still loading. */
  async follow(assets: AssetRecord[]): Promise<AssetRecord[]> {
    const instances = await this.#instancesOf(assets);
    const loading: AssetRecord[] = [];
    for (const asset of assets) {
      const loads: AssetLoad[] = [];
      for (const load of asset.loads)
        loads.push(await this.#advance(asset, load, instances.get(`${load.taskId}/${keyOf(asset, load)}`)));
      if (loads.some(isOpen)) {
        loading.push(asset);
        if (!same(loads, asset.loads)) await this.#assets.change(asset, { loads });
      } else {
        const failures = loads.filter(({ status }) => status !== 'SUCCEEDED').map(failureOf);
        await this.#assets.change(asset, { loads, ...this.#ending(failures) });
      }
    }
    return loading;
  }

  #ending(reasons: string[]): Partial<AssetRecord> {
    const status = reasons.length > 0 ? 'QUARANTINED' : 'LOADED';
    return { status, reason: reasons.join(' ') || null, endDate: this.#platform.clock.now() };
  }

  async #instancesOf(assets: AssetRecord[]): Promise<Map<string, Instance>> {
    const keys = new Map<string, string[]>();
    for (const asset of assets)
      for (const load of asset.loads)
        keys.set(load.taskId, [...(keys.get(load.taskId) ?? []), keyOf(asset, load)]);
    const found = await Promise.all(
      [...keys].map(([id, own]) => this.#parts.instances.store.withKeys(id, own)),
    );
    return new Map(found.flat().map((instance) => [`${instance.taskId}/${instance.key}`, instance]));
  }

  async #advance(asset: AssetRecord, load: AssetLoad, instance: Instance | undefined): Promise<AssetLoad> {
    const { tasks, instances, actions } = this.#parts;
    const failed = (error: string): AssetLoad => ({ ...load, status: 'FAILED', error });
    if (instance && (load.status !== null || isOpen(instance) || instance.status === 'SUCCEEDED'))
      return following(load, instance);
    if (load.status !== null)
      return isOpen(load)
        ? failed('Its instance has expired, so it is not known whether it loaded the file.')
        : load;

    const task = await tasks.set.findById(load.taskId);
    if (!task || task.deleted) return failed('It has been deleted.');
    if (instance) {
      const order = { id: instance.id, caller: 'heddle', comment: 'Its file was taken out of quarantine.' };
      return following(load, await actions.retry(order));
    }
    const [now, file, key] = [this.#platform.clock.now(), arrivedFile(asset), keyOf(asset, load)];
    const occasion = {
      key,
      trigger: 'file',
      schedule: load.trigger,
      submitBy: asset.submitBy,
      logicalTime: asset.date,
      timeZone: 'UTC',
      rank: now,
      paths: pathFreezer(asset.date, 'UTC', file)(task.masked),
      file,
    } as const;
    await instances.store.add([newInstance(task, (await tasks.groupOf(task.masked))?.masked, occasion, now)]);
    instances.stir();
    return following(load, (await instances.store.withKeys(task.id, [key]))[0]!);
  }
}
