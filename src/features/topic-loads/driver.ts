import { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Logger } from '../../platform/log.ts';
import type { SystemDriver } from '../loads/index.ts';
import type { Schemas } from '../schemas/index.ts';
import { TopicSource } from './source.ts';
import { TopicTarget } from './target.ts';

function dataset({ name: system, config }: SystemSpec<'kafka'>, { topic }: { topic?: string }): DatasetRef {
  return { namespace: `kafka://${config.brokers[0]}`, name: topic!, system };
}

/** Each end has a client of its own, since the shared one is closed when its system is edited. */
export function topicDriver(schemas: Schemas, log: Logger): SystemDriver<'kafka'> {
  return {
    dataset,
    check(end, at) {
      const names = Object.values(('recordColumns' in end && end.recordColumns) || {});
      if (new Set(names.map((name) => name.toLowerCase())).size < names.length)
        throw invalidField(`${at}/recordColumns`, 'gives two columns one name');
    },
    source: (end, opening) =>
      new TopicSource(end, opening, { cluster: new KafkaCluster(opening.system.config, log), schemas }),
    target: (end, opening) =>
      new TopicTarget(end, opening, {
        cluster: new KafkaCluster(opening.system.config, log),
        schemas,
        dataset: dataset(opening.system, end),
      }),
  };
}
