import type { ConnectionTest } from '../../contract/connection.ts';
import { HeddleError } from '../../platform/errors.ts';
import { allows } from '../engines/index.ts';
import { testConnection } from '../health/index.ts';
import { kafkaAccess } from './access.ts';
import type { Site } from './site.ts';

export function testFlink(site: Site, signal: AbortSignal): Promise<ConnectionTest> {
  const manages = allows(site.engine, 'manage') || undefined;
  return testConnection({
    flink: async () => {
      const overview = await site.flink.overview(signal);
      if (overview['slots-total'] === 0)
        throw new HeddleError('unavailable', 'Flink answers, and has no TaskManager.');
      return `Flink ${overview['flink-version']} answers, with ${overview['slots-available']} of ${overview['slots-total']} slots free.`;
    },
    submission:
      manages &&
      (async () => `It takes jars, and keeps checkpoints in ${await site.checkpointRoot(signal)}.`),
    kafka:
      manages &&
      (async () =>
        `Transforms are sent to ${kafkaAccess((await site.kafka()).config, site.engine.config)['bootstrap.servers']}.`),
  });
}
