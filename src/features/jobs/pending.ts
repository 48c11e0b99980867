import { jobKind, type Drift, type JobConfig } from '../../contract/jobs/job.ts';
import { engineKind, type Access } from '../../contract/engines.ts';
import type { PendingChange } from '../../contract/upkeep.ts';
import { messageOf } from '../../platform/errors.ts';
import { isMongoDown } from '../../platform/mongo.ts';
import type { EngineResource } from '../engines/index.ts';
import { findDrift, hasConfigOf } from './drift.ts';
import type { SweeperParts } from './engine-sweeper.ts';
import { connectorOf, engineOf, type JobResource } from './job.ts';
import { NOTHING_APPLIED, plan } from './plan.ts';
import { desiredOf } from './tracked-job.ts';

type Outlook = Pick<PendingChange, 'action' | 'detail' | 'risk'>;

const UNDOES = 'It may undo what was done on the engine after the backup.';

function ofDrift({ kind, changes }: Omit<Drift, 'since'>, { onDrift }: JobConfig, access: Access): Outlook {
  const isGone = kind === 'deleted';
  const detail = isGone
    ? 'It is gone from its engine.'
    : `Its engine differs in ${changes.map(({ path }) => path).join(', ')}.`;
  if (onDrift === 'revert' && access === 'manage')
    return { action: isGone ? 'create' : 'revert', detail, risk: UNDOES };
  return { action: onDrift === 'adopt' ? 'adopt' : 'report drift', detail, risk: null };
}

async function onEngine(
  { platform, jobs, jobEngines, states }: SweeperParts,
  resource: EngineResource,
  signal: AbortSignal,
): Promise<PendingChange[]> {
  const { name, masked } = resource;
  const type = jobEngines[masked.type];
  const engine = { name, type, session: type.open(resource) };
  const { access = 'manage' } = masked;
  const known = (await jobs.all({ tombstones: true })).filter((job) => engineOf(job.masked) === name);
  const observations = await engine.session.observe(known, signal);
  const stored = await states.find(known.map(({ id }) => id));
  const now = platform.clock.now();

  async function outlookOf(job: JobResource): Promise<Outlook | undefined> {
    const observed = observations.get(connectorOf(job.masked));
    const configMatches = hasConfigOf(engine, job, observed);
    const { jobConfig = {} } = job.masked;
    // With safe counts, the plan gives the step itself and not the pause before it.
    const { next } = plan({
      desired: desiredOf(job, now),
      applied: stored.get(job.id)?.applied ?? NOTHING_APPLIED,
      counts: 'safe',
      postponed: [],
      now: now.getTime(),
      observed,
      configMatches,
      access,
    });
    if (next) return { action: next.step.name, detail: 'This is still to be carried out.', risk: UNDOES };
    if (job.deleted) return undefined;
    const drift = job.control.managed && (await findDrift(engine, job, observed, configMatches, signal));
    if (drift) return ofDrift(drift, jobConfig, access);
    const hasFailed = observed?.status === 'FAILED' || observed?.status === 'DEGRADED';
    return hasFailed && jobConfig.autoRestart && access !== 'observe'
      ? { action: 'restart', detail: 'It has failed, and autoRestart is on.', risk: null }
      : undefined;
  }

  const changes: PendingChange[] = [];
  for (const job of known) {
    const outlook = await outlookOf(job);
    if (outlook) changes.push({ kind: jobKind.kind, name: job.name, ...outlook });
  }
  return changes;
}

/** What the sweeps of an engine would do to its jobs. It only reads the engine. */
export function pendingOn(
  parts: SweeperParts,
  engine: EngineResource,
  signal: AbortSignal,
): Promise<PendingChange[]> {
  return onEngine(parts, engine, signal).catch((error: unknown) => {
    if (isMongoDown(error)) throw error;
    const risk = 'What would happen to its jobs is not known.';
    return [{ kind: engineKind.kind, name: engine.name, action: 'unknown', detail: messageOf(error), risk }];
  });
}
