import type { Job } from '../../contract/jobs/job.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Site } from '../connect/index.ts';
import { rootCause } from '../jobs/index.ts';
import { objection } from './evidence.ts';

function refuse(message: string, hint?: string): HeddleError {
  return new HeddleError('conflict', message, { hint });
}

/** Throws `conflict` unless the job is a sink whose rejected rows can be found and kept. Gives its dead-letter topic. */
export function requireSearchable({ manifest }: Site, { deadLetterTopic, drift }: Job): string {
  if (drift)
    throw refuse("The engine's config differs from the job's spec.", 'Revert or adopt the drift first.');
  if (!manifest?.singleRecordConfig) {
    throw refuse(
      'Heddle does not know how to make this connector write one record at a time, so it cannot tell which row was rejected.',
      "A sink's manifest says how, in singleRecordConfig.",
    );
  }
  if (deadLetterTopic !== null) return deadLetterTopic;
  throw refuse('The job has no dead-letter topic to keep the row in.', 'Set jobConfig.deadLetters to true.');
}

/** Throws `conflict` unless a task has failed because the target refused a row. */
export async function requireRefusal(
  { client, connector }: Site,
  foreignKeys: boolean,
  scrub: (text: string) => string,
): Promise<void> {
  const { tasks } = await client.status(connector);
  const traces = tasks.filter(({ state }) => state === 'FAILED').map(({ trace = '' }) => trace);
  const objections = traces.map((trace) => objection(trace, foreignKeys));
  if (traces.length === 0) throw refuse('No task of the job has failed.');
  if (objections.includes(null)) return;
  throw refuse(
    `${objections[0]}: ${rootCause(scrub(traces[0]!))}`,
    'Remove the cause, then restart the job.',
  );
}
