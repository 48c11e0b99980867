import { engineKind, type AnyEngineSpec } from '../../../contract/engines.ts';
import { jobKind } from '../../../contract/jobs/job.ts';
import { FLINK_ENGINE, type TransformDraft } from '../../../contract/transforms.ts';
import { notFound } from '../../../platform/errors.ts';
import { runsJobs, systemOf } from '../../engines/index.ts';
import { asText, type TextConfig } from '../../jobs/index.ts';
import { KafkaPlaces } from '../kafka-places.ts';
import type { AccessParts } from '../parts.ts';
import type { Permit } from '../permit.ts';
import { connectorUses, requireUses, transformReads } from '../reach/index.ts';
import { after, at, type Asking, type Scopes } from './scope.ts';

/** The Kafka system of an engine that the caller may use. */
async function systemBehind({ resources }: AccessParts, permit: Permit, name: string): Promise<string> {
  const engine = await resources.lookup.shown<AnyEngineSpec>(engineKind, name);
  if (!engine || !runsJobs(engine)) throw notFound('Connect or Flink engine', name);
  permit.requireUse(engineKind, engine);
  return systemOf(engine);
}

/** To validate a config, the worker resolves its providers and connects to its database. */
export async function requireDraft(
  parts: AccessParts,
  permit: Permit,
  engine: string,
  config: TextConfig,
): Promise<void> {
  const system = await systemBehind(parts, permit, engine);
  const uses = connectorUses(config, parts.manifests.find(config['connector.class']), {
    system,
    draft: true,
  });
  await requireUses(permit, uses, parts.catalog, parts.resources.lookup);
}

export function jobScopes(parts: AccessParts): Scopes {
  const { jobs, catalog, resources } = parts;
  const transform = after(async ({ permit, permission, body }: Asking<unknown, unknown, TransformDraft>) => {
    const reads = await transformReads(
      parts,
      await systemBehind(parts, permit, body.engine ?? FLINK_ENGINE),
      body,
    );
    // A check shows columns, and no rows.
    const uses = reads.map((use) =>
      permission === 'records' || use.type === 'unknown' ? use : { ...use, permission: 'view' as const },
    );
    await requireUses(permit, uses, catalog, resources.lookup);
  });

  return {
    'jobs.bulk': after(async ({ permit, body }) => {
      const all = await jobs.set.all();
      const named = new Set(body.names);
      for (const { masked } of all.filter(({ name }) => named.has(name)))
        permit.requireOn('operate', jobKind, masked);
      // Names would also get a request that chooses nothing past the handler's refusal of it.
      if (body.label?.replaceAll(',', '').trim() || body.status || body.engine !== undefined)
        body.names ??= all
          .filter(({ common }) => permit.may('operate', common.namespace))
          .map(({ name }) => name);
    }),

    // A letter's own headers say where it goes back to, so the replay itself is told where it may write.
    'deadLetters.replay': after(async ({ permit, params, body }) => {
      const job = await jobs.set.get(params.name);
      permit.requireOn('edit', jobKind, job.masked);
      if (body.to !== undefined) permit.requireOn('records', jobKind, job.masked, '/to');
      if (permit.may('edit', null)) return;
      const known = await KafkaPlaces.of(catalog, systemOf((await jobs.engineOf(job)).masked));
      const only = known.topicNames().filter((name) => permit.may('edit', known.topic(name).namespace));
      Object.assign(body, { only });
    }),

    'plugins.validate': after(async ({ permit, params, body }) => {
      // Its stored secrets stand in for the masks.
      const job = body.job === undefined ? undefined : await jobs.set.find(body.job);
      if (job) permit.requireOn('edit', jobKind, job.masked, '/job');
      await requireDraft(parts, permit, params.name, asText(body.connectorConfig));
    }),
    'transforms.check': transform,
    'transforms.preview': transform,
    'transforms.columns': at(async ({ permit, query }) => {
      const system = await systemBehind(parts, permit, query.engine ?? FLINK_ENGINE);
      return (await KafkaPlaces.of(catalog, system)).topic(query.topic);
    }),
  };
}
