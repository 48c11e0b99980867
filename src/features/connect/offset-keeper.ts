import pRetry from 'p-retry';
import { ConnectError } from '../../adapters/connect/index.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import { connectorOf, rootCause, type JobResource } from '../jobs/index.ts';
import type { OffsetKeeper } from '../offsets/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import type { Connect } from './connect.ts';

/** The consumers of a sink that has just stopped take a moment to leave their group. */
const GROUP_NOT_EMPTY = /have(n't| not) been stopped completely|not empty/i;

/** Connect answers 500 when a connector refuses an offset of the wrong shape. */
function explain(error: unknown, job: JobResource): never {
  if (!(error instanceof ConnectError)) throw error;
  const reason = rootCause(scrub(error.reason, secretsOf(job)));
  if (error.status === 404) throw new HeddleError('conflict', `The job "${job.name}" is not on its engine.`);
  if (error.status === 400 || /partition|offset/i.test(reason))
    throw invalidField('/offsets', `Connect refused: ${reason}`);
  throw new HeddleError(error.code, `Connect answered ${error.status}: ${reason}`, { hint: error.hint });
}

export function connectOffsets(connect: Connect): OffsetKeeper {
  return {
    readsKafka: ({ direction }) => direction === 'sink',
    read: async (job, signal) =>
      (await connect.clientOf(job))
        .offsets(connectorOf(job.masked), signal)
        .catch((error: unknown) => explain(error, job)),

    async move(job, changes, reset, signal) {
      if (changes.length === 0) return;
      const [client, connector] = [await connect.clientOf(job), connectorOf(job.masked)];
      const positions = changes.map(({ partition, to: offset }) => ({ partition, offset }));
      const move = (): Promise<void> =>
        reset ? client.resetOffsets(connector, signal) : client.alterOffsets(connector, positions, signal);
      const shouldRetry = ({ error }: { error: Error }): boolean => GROUP_NOT_EMPTY.test(error.message);
      await pRetry(move, { retries: 6, minTimeout: 250, signal, shouldRetry }).catch((error: unknown) =>
        explain(error, job),
      );
    },
  };
}
