import { DEFAULT_NAME } from '../../contract/systems.ts';
import { Reply, type Handlers } from '../../platform/http/handlers.ts';
import { wholeList } from '../../platform/listing.ts';
import { deleteSubject, examine, register, setCompatibility } from './changes.ts';
import type { Context } from './context.ts';
import { findFields } from './field-search.ts';
import { requireSwept } from './first-sweep.ts';
import type { Registry } from './registries.ts';
import { listSubjects, readSubject, usageOf } from './subject-reads.ts';
import { diffVersions, readSchema, readVersion } from './version-reads.ts';

export function subjectHandlers(context: Context): Handlers {
  const registryOf = ({ system = DEFAULT_NAME }: { system?: string }): Promise<Registry> =>
    context.registries.get(system);
  /** Lists come from stored state, so they answer while a registry that was once read is down, and without one. */
  async function listedSystem({ system: named }: { system?: string }): Promise<string> {
    if (named !== undefined) await context.registries.find(named);
    const system = named ?? DEFAULT_NAME;
    if ((await context.registries.names()).includes(system)) await requireSwept(context, 'registry', system);
    return system;
  }
  return {
    'subjects.list': async ({ query }) => listSubjects(context, await listedSystem(query), query),
    'subjects.fields': async ({ query }) => findFields(context, await listedSystem(query), query),
    'subjects.get': async ({ params, query }) =>
      readSubject(context, await registryOf(query), params.subject),
    'subjects.version': async ({ params, query }) =>
      readVersion((await registryOf(query)).client, params.subject, params.version),
    'subjects.diff': async ({ params, query }) =>
      diffVersions((await registryOf(query)).client, params.subject, query),
    'subjects.schema': async ({ params, query }) => readSchema((await registryOf(query)).client, params.id),
    'subjects.usage': async ({ params, query }) =>
      wholeList(await usageOf(context, (await registryOf(query)).system, params.subject)),
    'subjects.check': async ({ params: { subject }, query, body }) => {
      const registry = await registryOf(query);
      const { source, existingId, ...check } = await examine(registry, subject, body);
      return { ...check, usage: await usageOf(context, registry.system, subject) };
    },
    'subjects.register': async ({ params, query, body }) => {
      const registered = await register(context, await registryOf(query), params.subject, body);
      return new Reply(registered, { status: registered.created ? 201 : 200 });
    },
    'subjects.setCompatibility': async ({ params: { subject }, query, body }) => {
      const registry = await registryOf(query);
      await setCompatibility(registry, subject, body.compatibility);
      return readSubject(context, registry, subject);
    },
    'subjects.delete': async ({ params, query }) =>
      deleteSubject(context, await registryOf(query), params.subject, query.force ?? false),
  };
}
