import { PROBE_PREFIX } from '../../adapters/connect/index.ts';
import { hasCode, HeddleError, messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { Connect } from '../connect/index.ts';
import type { Engines } from '../engines/index.ts';
import { rootCause, type JobResource, type Jobs } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import { SinkFailure } from './evidence.ts';
import { searchHeldJob } from './held-search.ts';
import { requireSearchable } from './readiness.ts';
import type { SearchStore, StoredSearch } from './store.ts';

const LIMIT_MINUTES = 30;
const NOTICE = 'Heddle is looking for a row that the target rejects.';

interface RunnerParts {
  platform: Platform;
  store: SearchStore;
  jobs: Jobs;
  connect: Connect;
  engines: Engines;
}

/** The job, as long as it is what the search was ordered for. */
async function stillWanted({ jobs, platform }: RunnerParts, search: StoredSearch): Promise<JobResource> {
  const job = await jobs.set.findById(search.jobId);
  const giveUp = (why: string): HeddleError => new HeddleError('stale', why);
  if (!job || job.deleted) throw giveUp('The job was deleted.');
  if (job.revision !== search.revision) throw giveUp('The job was changed.');
  const { desiredState } = job.control;
  if (desiredState !== 'RUNNING' && desiredState !== search.desiredState)
    throw giveUp('The job was paused or stopped.');
  if (platform.clock.now().getTime() - search.startDate.getTime() > LIMIT_MINUTES * 60_000) {
    throw giveUp(`It did not end within ${LIMIT_MINUTES} minutes.`);
  }
  return job;
}

/** Gives why it gave up, null if it did not, or `later` if it is to be taken up again. */
async function attempt(
  parts: RunnerParts,
  search: StoredSearch,
  tenure: AbortSignal,
): Promise<{ error: string | null } | 'later'> {
  const { store, jobs, connect } = parts;
  let secrets: string[] = [];
  let asked = false;
  let held = false;
  try {
    const job = await stillWanted(parts, search);
    secrets = secretsOf(job);
    const site = await connect.siteOf(job);
    const deadLetterTopic = requireSearchable(site, await jobs.set.view(job));
    const report = async (progress: string): Promise<void> => {
      await stillWanted(parts, search);
      await store.update(search._id, { progress });
    };
    asked = true;
    await jobs.whileStopped(job.name, { by: search.by, notice: NOTICE }, (hold) => {
      held = true;
      const signal = AbortSignal.any([hold, tenure]);
      return searchHeldJob(store, search, {
        site,
        deadLetterTopic,
        scrub: (text) => scrub(text, secrets),
        report,
        signal,
      });
    });
    return { error: null };
  } catch (error) {
    // Someone else holds the job, perhaps a server that has just died.
    if (tenure.aborted || (asked && !held && hasCode(error, 'conflict'))) return 'later';
    const cause = error instanceof SinkFailure ? `: ${rootCause(scrub(error.trace, secrets))}` : '';
    return { error: scrub(messageOf(error), secrets) + cause };
  }
}

function summary(rows: number, failed: boolean): string {
  const count = rows === 1 ? '1 row was set aside' : `${rows === 0 ? 'No' : rows} rows were set aside`;
  if (failed) return `Gave up. ${count}.`;
  return rows === 0 ? 'The target took every row that was tried.' : `${count}.`;
}

/** Takes a search to its end, and sees to it that its probe is gone, even if the job is. */
export async function carryOut(parts: RunnerParts, search: StoredSearch, signal: AbortSignal): Promise<void> {
  const { platform, store, connect, engines } = parts;
  if (search.status === 'RUNNING') {
    const outcome = await attempt(parts, search, signal);
    if (outcome === 'later') return;
    const { error } = outcome;
    const { rows } = (await store.find(search.jobId, search._id))!;
    await store.update(search._id, {
      status: error === null ? 'SUCCEEDED' : 'FAILED',
      progress: summary(rows.length, error !== null),
      endDate: platform.clock.now(),
      error,
    });
  }
  try {
    await connect
      .open(await engines.get(search.engine))
      .client.delete(PROBE_PREFIX + search.connector, signal);
  } catch (error) {
    if (hasCode(error, 'unavailable')) return;
    if (!hasCode(error, 'not_found')) throw error;
  }
  await store.update(search._id, { mayHaveProbe: false });
}
