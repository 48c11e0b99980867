import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { hasEnded, ifRefused, type Launch } from '../../adapters/flink/index.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import type { Site } from '../transforms/index.ts';

const POLL_MS = 200;
/** How long Flink may be out of reach before a run gives its job up. */
const OUTAGE_MS = 60_000;
const CANCEL_LIMIT_MS = 30_000;

/** As the runner counts them, over all of a job's inputs. */
export type Counts = Record<'rowsRead' | 'rows' | 'rowsBad', number>;

async function countsOf({ flink }: Site, id: string, signal: AbortSignal): Promise<Counts> {
  const found = await flink.accumulators(id, signal);
  const count = (name: string): number => Number(found.get(`heddle.${name}`) ?? 0);
  return { rowsRead: count('rowsRead'), rows: count('rows'), rowsBad: count('rowsBad') };
}

async function failureOf(site: Site, id: string, signal: AbortSignal): Promise<HeddleError> {
  const [failure] = await site.flink.failures(id, signal);
  if (!failure) return new HeddleError('conflict', `The job ${id} was cancelled on Flink.`);
  // The runner's word for a file that it cannot read at all.
  const [, refusal] = /\bheddle\.Refusal: (.*)/.exec(failure.stacktrace) ?? [];
  return refusal
    ? new HeddleError('invalid', refusal)
    : new HeddleError('upstream_error', `The job failed on Flink: ${await site.lineOf(failure.stacktrace)}`);
}

/** Resolves once the job has finished. After any other end, it is the caller who cancels it. */
export async function runJob(
  site: Site,
  launch: Launch,
  { signal, onCounts }: { signal: AbortSignal; onCounts: (counts: Counts) => void },
): Promise<Counts> {
  const id = launch.jobId;
  signal.throwIfAborted();
  // Not cut short, or the job could arrive after it was cancelled.
  await site.runner.run({ runner: true, jar: null }, launch).catch(async (error: unknown) => {
    throw new HeddleError('upstream_error', `Flink did not take the job: ${await site.reasonOf(error)}`);
  });

  const look = async (): Promise<{ state: string; counts: Counts }> => {
    const details = await site.flink.details(id, signal).catch(ifRefused(404));
    if (!details)
      throw new HeddleError('upstream_error', `Flink has lost the job ${id}, as when it restarts.`);
    return { state: details.state, counts: await countsOf(site, id, signal) };
  };
  const patience = {
    signal,
    retries: Infinity,
    maxRetryTime: OUTAGE_MS,
    minTimeout: POLL_MS,
    maxTimeout: 2000,
  };
  for (; ; await sleep(POLL_MS, undefined, { signal })) {
    const seen = await pRetry(look, {
      ...patience,
      shouldRetry: ({ error }) => hasCode(error, 'unavailable'),
    });
    if (seen.state === 'FINISHED') return seen.counts;
    if (hasEnded(seen)) throw await failureOf(site, id, signal);
    onCounts(seen.counts);
  }
}

/** Cancels the jobs that `matches` picks, and waits until they write no more. Gives the ids of those that ran. */
export function cancelJobs(
  { flink }: Site,
  matches: (id: string) => boolean,
  outer?: AbortSignal,
): Promise<string[]> {
  return withDeadline(outer, CANCEL_LIMIT_MS, async (signal) => {
    const live = (await flink.jobs(signal)).filter((job) => matches(job.jid) && !hasEnded(job));
    for (const { jid } of live) {
      await flink.cancel(jid, signal);
      await flink.untilEnded(jid, signal);
    }
    return live.map(({ jid }) => jid);
  });
}
