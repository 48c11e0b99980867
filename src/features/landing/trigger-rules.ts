import { taskKind } from '../../contract/batch/task.ts';
import { entityKind, OWN_TASK } from '../../contract/landing/entity.ts';
import { triggerKind, type Trigger, type TriggerSpec } from '../../contract/landing/trigger.ts';
import { zoneKind } from '../../contract/landing/zone.ts';
import { invalidField } from '../../platform/errors.ts';
import type { KindRules } from '../resources/index.ts';
import { checkPattern } from './patterns.ts';
import { FILE_CREATED_TRIGGER, type Render } from './templates.ts';

type Watching = Pick<Trigger, 'type' | 'landingZone' | 'basePath' | 'scope'>;

/** What the built-in template says of every trigger of the zone with this id. */
export function watching(zoneId: string, render: Render): Promise<Watching> {
  return render(FILE_CREATED_TRIGGER, { values: { zone: `##landingZone/${zoneId}##` } });
}

export function triggerRules(
  zoneId: (name: string) => Promise<string>,
  render: Render,
): KindRules<TriggerSpec, Trigger> {
  return {
    kind: triggerKind,
    destinations: () => null,
    prepare: (spec) => ({ spec: { ...spec, type: 'file-created' }, control: undefined }),
    needs: ({ landingZone, task }) => [
      { kind: zoneKind, name: landingZone, path: '/landingZone' },
      { kind: taskKind, name: task, path: '/task' },
    ],
    async check({ pattern = '', task }, { find }) {
      checkPattern(pattern);
      if (task.startsWith(OWN_TASK) && (await find(entityKind, task.slice(OWN_TASK.length))))
        throw invalidField('/task', "is an entity's, which its zone's own trigger starts");
    },
    present: (triggers) =>
      Promise.all(
        triggers.map(async ({ masked, common }) => ({
          ...masked,
          ...common,
          ...(await watching(await zoneId(masked.landingZone), render)),
        })),
      ),
    list: {
      searched: ({ landingZone, task = null }) => [landingZone, task],
      keeps: (trigger, { landingZone = trigger.landingZone }: { landingZone?: string }) =>
        landingZone === trigger.landingZone,
    },
  };
}
