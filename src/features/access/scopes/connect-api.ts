import { engineKind } from '../../../contract/engines.ts';
import { jobKind, type JobSpec } from '../../../contract/jobs/job.ts';
import type { Granted } from '../../../contract/rights.ts';
import type { RawReply, Visit } from '../../../platform/http/handlers.ts';
import { asText, claimOf, connectorOf, engineOf } from '../../jobs/index.ts';
import { isRecord } from '../../resources/index.ts';
import type { AccessParts } from '../parts.ts';
import type { Permit } from '../permit.ts';
import { requireDraft } from './jobs.ts';
import { requireNamed, seen } from './resources.ts';

export const CONNECT_API = '/connect';

const ORDERS = new Set<string | undefined>(['pause', 'resume', 'stop', 'restart', 'offsets']);

/** What the table of operations would say of a route of Connect's API. */
export function connectOperation({ method, segments }: Visit): { permission: Granted; changes: boolean } {
  const [, section, ...rest] = segments;
  if (method === 'GET') return { permission: 'view', changes: false };
  if (section === 'connector-plugins') return { permission: 'edit', changes: false };
  if (section !== 'connectors') return { permission: 'admin', changes: true };
  return { permission: rest.length > 1 && ORDERS.has(rest.at(-1)) ? 'operate' : 'edit', changes: true };
}

/** A connector lies where its job does. A new one has no namespace, since Connect's API has no field for it. */
export async function connectScope(
  parts: AccessParts,
  permit: Permit,
  visit: Visit,
  next: () => Promise<unknown>,
): Promise<unknown> {
  const { resources, jobs } = parts;
  const { permission } = connectOperation(visit);
  const [engine = '', section = '', name] = visit.segments;
  await requireNamed(resources, { permit, permission: 'view' }, engineKind, engine);

  if (section === 'connector-plugins' && permission === 'edit') {
    const { body } = await visit.input();
    await requireDraft(parts, permit, engine, asText(isRecord(body) ? body : {}));
    return next();
  }
  if (permission === 'view' && ['', 'health', 'connector-plugins'].includes(section)) return next();
  if (permission === 'view' && section === 'connectors' && name === undefined) {
    const own = (await seen(resources, permit, jobKind)).map(({ masked }) => masked as JobSpec);
    const names = new Set(own.filter((job) => engineOf(job) === engine).map(connectorOf));
    const { body, ...reply } = (await next()) as RawReply;
    if (Array.isArray(body)) return { ...reply, body: body.filter((one: string) => names.has(one)) };
    return {
      ...reply,
      body: Object.fromEntries(Object.entries(body ?? {}).filter(([one]) => names.has(one))),
    };
  }

  const job =
    section === 'connectors' && name !== undefined && (await jobs.set.findByClaim(claimOf(engine, name)));
  if (job) permit.requireOn(permission, jobKind, job.masked);
  else
    permit.require(permission, {
      what: section === 'connectors' ? 'a connector that is no job yet' : 'this route',
      namespace: null,
    });
  return next();
}
