import { keyOfPath } from '../../adapters/storage/index.ts';
import { taskKind, type TaskSpec } from '../../contract/batch/task.ts';
import {
  entityKind,
  FILES_AT_ONCE,
  OWN_TASK,
  type Entity,
  type EntitySpec,
} from '../../contract/landing/entity.ts';
import { zoneKind, type ZoneSpec } from '../../contract/landing/zone.ts';
import { hasCode, invalid, invalidField } from '../../platform/errors.ts';
import { refuseTakenName, type KindRules, type Lookup } from '../resources/index.ts';
import type { Tasks } from '../tasks/index.ts';
import { checkPattern } from './patterns.ts';
import { baseOf, isWithin } from './places.ts';
import { INGEST_TASK, type Render } from './templates.ts';

/** The task that loads an entity's files from `system`. */
export async function ingestTask(entity: EntitySpec, system: string, render: Render): Promise<TaskSpec> {
  const { name, format, target, options, columns, checks, maxBadRows, runtime } = entity;
  const { attempts, retryDelaySeconds, timeoutSeconds } = entity;
  const { maxOpen = (target.write ?? 'append') === 'append' ? FILES_AT_ONCE : 1 } = entity;
  const task = await render<TaskSpec>(INGEST_TASK, { values: { system, format, target }, literal: true });
  const whole = {
    ...task,
    name: OWN_TASK + name,
    description: `Loads the files of the entity "${name}".`,
    source: { ...task.source!, ...options, columns },
    checks,
    maxBadRows,
    runtime,
    maxOpen,
    attempts,
    retryDelaySeconds,
    timeoutSeconds,
  };
  return JSON.parse(JSON.stringify(whole)) as TaskSpec;
}

/** Where a field of its task is in an entity. */
function ownPath(path: string): string {
  return path
    .replace(/^\/source\/(?=format|columns)/, '/')
    .replace(/^\/source(\/system)?$/, '/landingZone')
    .replace(/^\/source\//, '/options/');
}

async function checkLoad(entity: EntitySpec, lookup: Lookup, tasks: Tasks, render: Render): Promise<void> {
  const zone = (await lookup.find<ZoneSpec>(zoneKind, entity.landingZone))!;
  await tasks.check(await ingestTask(entity, zone.system, render), lookup).catch((error: unknown) => {
    if (!hasCode(error, 'invalid') || !error.errors) throw error;
    const errors = error.errors.map(({ path, message }) => ({ path: ownPath(path), message }));
    throw invalid(errors, error.hint);
  });
  const { system, path = '' } = entity.target;
  if (system === zone.system && (path.startsWith('{folderPath}') || isWithin(keyOfPath(path), baseOf(zone))))
    throw invalidField('/target/path', 'is in the landing zone, where each file written would land again');
}

export function entityRules(tasks: Tasks, render: Render): KindRules<EntitySpec, Entity> {
  const ofTask = tasks.set.rules;
  return {
    kind: entityKind,
    destinations: ({ target }) => target.system,
    needs: ({ name, landingZone, target, runtime }) => [
      { kind: zoneKind, name: landingZone, path: '/landingZone' },
      ...ofTask.needs!({ name, type: 'copy', target, runtime }),
    ],
    async check(entity, context) {
      const { name, pattern, validFrom, validTo } = entity;
      checkPattern(pattern);
      if (validFrom && validTo && validTo < validFrom) throw invalidField('/validTo', 'is before validFrom');
      await refuseTakenName(taskKind, OWN_TASK + name, context);
      await checkLoad(entity, context, tasks, render);
    },
    // Until its task's instances have ended.
    keepsTombstone: () => true,
    present: async (entities) =>
      entities.map(({ name, masked, common }) => ({ ...masked, ...common, task: OWN_TASK + name })),
    list: {
      searched: ({ landingZone, pattern }) => [landingZone, pattern],
      keeps: (entity, { landingZone = entity.landingZone }: { landingZone?: string }) =>
        landingZone === entity.landingZone,
    },
  };
}
