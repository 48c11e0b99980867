import { hasEnded, type FlinkJob } from '../../adapters/flink/index.ts';
import { connectorOf, type JobResource } from '../jobs/index.ts';
import { FOREIGN_ID } from './config.ts';
import { PREVIEW_NAME } from './preview.ts';

/** Begins the name of every Flink job that runs a batch task. */
export const TASK_NAME_PREFIX = 'heddle-task: ';

/** A Flink id that Heddle chose begins with the id of its own job. */
const JOB_ID_LENGTH = 24;

/**
 * The jobs that Heddle did not submit, by the name that each has as a connector. A new one takes the place of an
 * imported one of the same name that has ended. One that ended before it was imported is left out.
 */
export function foreignJobs(
  jobs: FlinkJob[],
  known: Pick<JobResource, 'id' | 'masked'>[],
): Map<string, FlinkJob> {
  const own = known.filter(({ masked }) => !(FOREIGN_ID in masked.connectorConfig));
  const [ownIds, ownNames] = [
    new Set(own.map(({ id }) => id)),
    new Set(own.map(({ masked }) => connectorOf(masked))),
  ];
  const imported = new Map(
    known.map(({ masked }) => [masked.connectorConfig[FOREIGN_ID], connectorOf(masked)]),
  );

  const named = new Map(
    jobs.flatMap((job) => (imported.has(job.jid) ? [[imported.get(job.jid)!, job] as const] : [])),
  );
  for (const job of jobs) {
    if (imported.has(job.jid) || hasEnded(job) || job.name === PREVIEW_NAME) continue;
    if (job.name.startsWith(TASK_NAME_PREFIX) || ownIds.has(job.jid.slice(0, JOB_ID_LENGTH))) continue;
    const name =
      job.name
        .replace(/[\s\p{Cc}]+/gu, ' ')
        .slice(0, 150)
        .trim() || job.jid;
    const holder = named.get(name);
    const isTaken = ownNames.has(name) || (holder !== undefined && !hasEnded(holder));
    named.set(isTaken ? `${name} (${job.jid.slice(-12)})` : name, job);
  }
  return named;
}
