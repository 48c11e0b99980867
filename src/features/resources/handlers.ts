import { asWritten } from '../../contract/as-written.ts';
import { type ListQuery, type Page } from '../../contract/list.ts';
import type { CommonSpec, CommonView, Revision } from '../../contract/resource.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { Reply, type Call, type Handlers } from '../../platform/http/handlers.ts';
import { listPage, type ListRules } from '../../platform/listing.ts';
import type { Applier } from './apply.ts';
import { diffSpecs, NOTHING } from './diff.ts';
import { etagOf } from './etag.ts';
import type { Resource } from './kind-rules.ts';
import { matchesLabels } from './labels.ts';
import type { ResourceSet, WriteOptions } from './resource-set.ts';
import type { StoredRevision } from './store.ts';

type Named<Query = { dryRun?: boolean }, Body = undefined> = Call<{ name: string }, Query, Body>;
type Selection = ListQuery & { label?: string; namespace?: string };

async function list(set: ResourceSet, query: Selection): Promise<Page<CommonView>> {
  const chosen = [...set.builtIn(), ...(await set.all())].filter(
    ({ common }) =>
      matchesLabels(common.labels, query.label) &&
      (query.namespace === undefined || common.namespace === query.namespace),
  );
  const own = set.rules.list;
  const views = (await set.present(chosen, true)) as CommonView[];
  return listPage(
    views.filter((view) => own?.keeps?.(view, query as never) ?? true),
    query,
    {
      sort: own?.sort ?? 'name',
      sortValues: own?.sortValues as ListRules<CommonView>['sortValues'],
      searched: (view) => [
        view.name,
        view.description,
        view.namespace,
        ...Object.values(view.labels),
        ...(own?.searched?.(view) ?? []),
      ],
    },
  );
}

async function revisionOf(
  set: ResourceSet,
  resource: Resource,
  number: number,
): Promise<StoredRevision<CommonSpec>> {
  const [revision] = await set.revisions(resource.id, { from: number, to: number });
  if (revision) return revision;
  throw new HeddleError('not_found', `There is no revision ${number}; the latest is ${resource.revision}.`);
}

async function revisions(set: ResourceSet, name: string, query: ListQuery): Promise<Page<Revision>> {
  const { id, revision: to } = await set.getAny(name);
  const stored = await set.revisions(id, { from: 1, to });
  const page = listPage(stored, query, { sort: '-revision', searched: ({ by, reason }) => [by, reason] });
  const items = page.items.map((entry) => ({
    revision: entry.revision,
    date: entry.date.toISOString(),
    by: entry.by,
    reason: entry.reason,
    spec: entry.masked,
    changes: diffSpecs(stored[to - entry.revision + 1] ?? NOTHING, entry),
  }));
  return { ...page, items };
}

/** The handlers of `resourceOperations` for one kind. */
export function resourceHandlers(set: ResourceSet, applier: Applier, { validator }: Platform): Handlers {
  const { collection, spec } = set.rules.kind;
  const write = async (
    document: CommonSpec,
    call: Named<{ dryRun?: boolean }, unknown>,
    options?: Partial<WriteOptions>,
  ): Promise<Reply<unknown>> => {
    const { caller, ifMatch, query } = call;
    const { resource, created, dependents } = await applier.write(set, document, {
      caller,
      ifMatch,
      dryRun: query.dryRun,
      ...options,
    });
    const view = {
      ...((await set.view(resource)) as CommonView),
      ...(dependents.length > 0 && { dependents }),
    };
    return new Reply(view, { status: created ? 201 : 200, etag: etagOf(resource) });
  };

  const handlers = {
    list: ({ query }: Named<Selection>) => list(set, query),
    async get({ params }: Named) {
      const resource = await set.getAny(params.name);
      return new Reply(await set.view(resource), { etag: etagOf(resource) });
    },
    create: (call: Named<object, CommonSpec>) => write(call.body, call, { createOnly: true }),
    put(call: Named<object, Partial<CommonSpec>>) {
      const { name } = call.params;
      if ((call.body.name ?? name) !== name)
        throw invalidField('/name', `differs from "${name}" in the path`, 'A name cannot change.');
      const [error] = validator.errors(spec.properties.name!, name);
      if (error) throw invalidField('/name', error.message);
      return write({ ...call.body, name }, call);
    },
    async delete({ params, query, ifMatch }: Named) {
      const resource = set.rules.deleteWarnings && (await set.find(params.name));
      const warnings = resource && (await set.rules.deleteWarnings!(resource));
      await set.delete(params.name, { ifMatch, ...query });
      return new Reply(undefined, { warnings });
    },
    revisions: ({ params, query }: Named<ListQuery>) => revisions(set, params.name, query),
    async diff({ params, query }: Named<{ from: number; to: number }>) {
      const resource = await set.get(params.name);
      return {
        changes: diffSpecs(
          await revisionOf(set, resource, query.from),
          await revisionOf(set, resource, query.to),
        ),
      };
    },
    async rollback(call: Named<object, { revision: number }>) {
      const earlier = await revisionOf(set, await set.get(call.params.name), call.body.revision);
      return write(asWritten(earlier.spec), call, { reason: `rollback to revision ${earlier.revision}` });
    },
  };
  return Object.fromEntries(
    Object.entries(handlers).map(([verb, handler]) => [`${collection}.${verb}`, handler]),
  );
}
