import { OWN_TASK, type Entity, type EntitySpec } from '../../contract/landing/entity.ts';
import { OWN_TRIGGER, type Trigger, type TriggerSpec } from '../../contract/landing/trigger.ts';
import type { Zone, ZoneSpec } from '../../contract/landing/zone.ts';
import type { Resources, ResourceSet } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import type { Tasks } from '../tasks/index.ts';
import type { Templates } from '../templates/index.ts';
import type { AssetStore } from './asset-store.ts';
import { entityRules, ingestTask } from './entity-rules.ts';
import { landingTemplates, renderer, zoneLookUp } from './templates.ts';
import { triggerRules, watching } from './trigger-rules.ts';
import type { WatchStore } from './watch-store.ts';
import { zoneRules } from './zone-rules.ts';

export interface Declarations {
  zones: ResourceSet<ZoneSpec, Zone, undefined>;
  entities: ResourceSet<EntitySpec, Entity, undefined>;
  triggers: ResourceSet<TriggerSpec, Trigger, undefined>;
}

export interface DeclaringParts {
  resources: Resources;
  templates: Templates;
  systems: Systems;
  tasks: Tasks;
}

/** Registers the three kinds, each zone's own trigger and each entity's own task. */
export function declare(
  { resources, templates, systems, tasks }: DeclaringParts,
  stores: { assets: AssetStore; watches: WatchStore },
  zoneChanged: (name: string) => void,
): Declarations {
  const render = renderer(templates, resources.lookup);
  const zones = resources.register(zoneRules(stores, zoneChanged));
  const entities = resources.register(entityRules(tasks, render));
  const triggers = resources.register(triggerRules(async (name) => (await zones.get(name)).id, render));

  templates.addBuiltIn(...landingTemplates);
  templates.addLookUp(
    zoneLookUp(
      async (id) => (await zones.findById(id))?.name,
      async (name) => (await systems.set.find(name))?.id,
    ),
  );
  triggers.derive({
    owners: zones,
    prefix: OWN_TRIGGER,
    async make({ id, name, masked: { disabled } }) {
      const description = `Starts the task of each file's entity.`;
      const own = { name: OWN_TRIGGER + name, description, ...(disabled && { disabled }) };
      const spec = { ...(await watching(id, render)), ...own } as unknown as TriggerSpec;
      return { spec, masked: spec, control: undefined };
    },
  });
  tasks.set.derive({
    owners: entities,
    prefix: OWN_TASK,
    async make({ spec, masked, common }) {
      // That of a deleted entity may be gone.
      const system = (await zones.find(masked.landingZone))?.masked.system ?? '';
      return {
        spec: await ingestTask(spec, system, render),
        masked: await ingestTask(masked, system, render),
        control: { since: new Date(common.createDate) },
      };
    },
  });
  return { zones, entities, triggers };
}
