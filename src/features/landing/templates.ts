import { zoneKind, type ZoneSpec } from '../../contract/landing/zone.ts';
import type { CommonSpec, ResourceKind } from '../../contract/resource.ts';
import { templateKind, type TemplateSpec } from '../../contract/templates.ts';
import type { Lookup } from '../resources/index.ts';
import type { LookUp, Templates } from '../templates/index.ts';

/** `##zone/BasePath##` reads through this. */
const zone = '##landingZone/landing##';

export const INGEST_TASK = {
  name: 'ingest-from-landing',
  description: 'A task that loads the file that a trigger starts it for. Each entity has one.',
  body: { $template: 'import-file', kind: 'Task', type: 'copy' },
} satisfies TemplateSpec;

export const FILE_CREATED_TRIGGER = {
  name: 'file-created-trigger',
  description: 'A trigger for the new files of a landing zone. Each zone has one.',
  body: {
    kind: 'Trigger',
    type: 'file-created',
    landingZone: '##zone/Name##',
    basePath: '##basePath##',
    scope: '##scope##',
  },
  defaultValue: { zone, basePath: '##zone/BasePath##', scope: '##zone/StorageResourceId##' },
} satisfies TemplateSpec;

export const landingTemplates: TemplateSpec[] = [
  {
    name: 'landing-folder-dataset',
    description: 'A folder on the system of a landing zone.',
    body: { system: '##system##', path: '##folderPath##' },
    defaultValue: { zone, system: '##zone/System##', folderPath: '##zone/BasePath##' },
  },
  {
    name: 'landing-file-dataset',
    description: 'A file on the system of a landing zone.',
    body: { system: '##system##', path: '##folderPath##', fileName: '##fileName##' },
    defaultValue: { zone, system: '##zone/System##' },
  },
  {
    name: 'import-file',
    description: 'The source and the target of a load of the file that a trigger starts a task for.',
    body: {
      source: {
        $template: 'landing-file-dataset',
        $parameters: { folderPath: '{folderPath}', fileName: '{fileName}' },
        format: '##format##',
      },
      target: '##target##',
    },
    defaultValue: { format: 'csv' },
  },
  INGEST_TASK,
  FILE_CREATED_TRIGGER,
];

/** `zoneName` gives the name of the zone with an id. A system that an apply is still to store has no id yet. */
export function zoneLookUp(
  zoneName: (id: string) => Promise<string | undefined>,
  systemId: (name: string) => Promise<string | undefined>,
): LookUp {
  return {
    prefix: 'landingZone',
    kind: zoneKind,
    async find(key, { shown }) {
      const byId = /^[\da-f]{24}$/.test(key) ? await zoneName(key) : undefined;
      const found = await shown<ZoneSpec>(zoneKind, byId ?? key);
      if (!found) return undefined;
      const { name, basePath: BasePath, system: System } = found;
      const StorageResourceId = (await systemId(System)) ?? '0'.repeat(24);
      return { name, values: { Name: name, BasePath, System, StorageResourceId } };
    },
  };
}

/** Gives the fields that a built-in template has for a resource. `literal` values bring in no placeholders. */
export type Render = <T>(
  template: TemplateSpec,
  instance: { values: Record<string, unknown>; literal?: boolean },
) => Promise<T>;

export function renderer(templates: Templates, stored: Lookup): Render {
  // A runner reads an entity's task for each file, so what these include is not looked for in MongoDB.
  const reading =
    (read: Lookup['find']): Lookup['find'] =>
    async <T extends CommonSpec>(kind: ResourceKind, name: string) =>
      kind === templateKind
        ? (landingTemplates.find((one) => one.name === name) as T | undefined)
        : read<T>(kind, name);
  const lookup = { all: stored.all, find: reading(stored.find), shown: reading(stored.shown) };
  return async <T>(spec: TemplateSpec, instance: Parameters<Render>[1]) => {
    const { name } = spec;
    const loaded = { name, spec, masked: spec };
    const made = await templates.renderer.make(
      `the template "${name}"`,
      loaded,
      { ...instance, at: [] },
      lookup,
    );
    const { kind, ...fields } = made.fields;
    return fields as T;
  };
}
