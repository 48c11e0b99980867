import { taskKind } from '../../../contract/batch/task.ts';
import { jobKind } from '../../../contract/jobs/job.ts';
import { zoneKind } from '../../../contract/landing/zone.ts';
import { pipelineKind } from '../../../contract/pipelines/pipeline.ts';
import { pointer } from '../../../contract/problem.ts';
import type { ResourceKind } from '../../../contract/resource.ts';
import { notFound } from '../../../platform/errors.ts';
import { isRecord } from '../../resources/index.ts';
import type { AccessParts } from '../parts.ts';
import type { Permit, Place } from '../permit.ts';
import { endUses, reading, requireUses } from '../reach/index.ts';
import { requireNamed, seen } from './resources.ts';
import { after, among, anywhere, at, keeping, type Asking, type Scopes } from './scope.ts';

const WITH_HISTORY = [jobKind, taskKind, pipelineKind];

type ById = Asking<{ id: string }, unknown>;

/** History, instances and assets lie with what they belong to. Once that is deleted, they have no namespace. */
export function batchScopes({ resources, catalog, history, instances, assets }: AccessParts): Scopes {
  const each = async (permit: Permit, key: 'id' | 'name', ...kinds: ResourceKind[]): Promise<string[]> =>
    (await Promise.all(kinds.map((kind) => seen(resources, permit, kind))))
      .flat()
      .map((resource) => resource[key]);

  async function owned(what: string, id: string, ...kinds: ResourceKind[]): Promise<Place> {
    const owners = await Promise.all(kinds.map((kind) => resources.setOf(kind).findById(id)));
    return { what, namespace: owners.find((owner) => owner && !owner.deleted)?.common.namespace ?? null };
  }
  async function inZone(what: string, zone: string | undefined): Promise<Place> {
    const spec = zone === undefined ? undefined : await resources.lookup.shown(zoneKind, zone);
    return { what, namespace: spec?.namespace ?? null };
  }

  const run = at(async ({ params: { id } }: ById) => {
    const record = await history.find(id);
    if (!record) throw notFound('run', id);
    return owned(`a run of "${record.taskName}"`, record.owner, ...WITH_HISTORY);
  });
  const instance = at(async ({ params }: ById) => {
    const { taskId, taskName } = await instances.store.get(params.id);
    return owned(`an instance of "${taskName}"`, taskId, taskKind);
  });
  // A zone may take the name of a deleted one, whose files are still on the old system.
  const asset = after(async ({ permit, permission, params }: ById) => {
    const { landingZone, system } = await assets.get(params.id);
    permit.require(permission, await inZone(`a file of "${landingZone}"`, landingZone));
    if (permission === 'view' || permission === 'operate') return;
    await requireUses(
      permit,
      [{ type: 'system', name: system, permission, path: '' }],
      catalog,
      resources.lookup,
    );
  });

  return {
    'history.list': among(({ permit }) => each(permit, 'id', ...WITH_HISTORY)),
    'history.get': run,
    'history.log': run,
    'history.badRows': run,
    'history.downloadBadRows': run,

    'task-instances.list': among(({ permit }) => each(permit, 'id', taskKind)),
    'task-instances.get': instance,
    'task-instances.retry': instance,
    'task-instances.cancel': instance,
    'task-instances.mark': instance,
    'tasks.grid': among(({ permit }) => each(permit, 'name', taskKind)),
    'tasks.windows': keeping(async ({ permit }) => {
      const names = new Set(await each(permit, 'name', taskKind));
      return ({ processStepLabel }) => names.has(processStepLabel);
    }),
    'runners.list': anywhere,
    'schedules.preview': anywhere,
    'task-types.validate': anywhere,
    'dataflows.preview': after(async ({ permit, body }) => {
      const sources = Object.entries(body.operators).map(async ([name, { source }]) =>
        isRecord(source)
          ? endUses(resources.lookup, pointer(['operators', name, 'source']), source, [reading])
          : [],
      );
      await requireUses(permit, (await Promise.all(sources)).flat(), catalog, resources.lookup);
    }),

    'assets.list': among(({ permit }) => each(permit, 'name', zoneKind)),
    'assets.upload': after((asking) => requireNamed(resources, asking, zoneKind, asking.query.landingZone)),
    'assets.retryAll': at(({ body }) => inZone('these files', body.landingZone)),
    'assets.get': asset,
    'assets.download': asset,
    'assets.retry': asset,
    'assets.delete': asset,
  };
}
