import { KafkaCluster } from '../../adapters/kafka/index.ts';
import { RegistryClient } from '../../adapters/registry/index.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import { systemKind, type System, type SystemSpec } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { testConnection } from '../health/index.ts';
import {
  ClientCache,
  hostsOf,
  type Path,
  type Resource,
  type Resources,
  type ResourceSet,
} from '../resources/index.ts';

function destinations({ config: { brokers, registry, sasl } }: SystemSpec, [, section]: Path): unknown {
  if (section === 'registry') return hostsOf(registry?.url);
  const tokenUrl = sasl?.mechanism === 'OAUTHBEARER' ? sasl.tokenUrl : undefined;
  return [brokers.toSorted(), hostsOf(tokenUrl)];
}

async function check({ config: { sasl } }: SystemSpec): Promise<void> {
  if (sasl?.mechanism === 'OAUTHBEARER' && !sasl.token && !(sasl.tokenUrl && sasl.clientId)) {
    throw invalidField('/config/sasl', 'needs either token, or tokenUrl and clientId');
  }
}

/** The Kafka systems, and one client for each. */
export class Systems {
  readonly set: ResourceSet<SystemSpec, System, undefined>;
  readonly #platform: Platform;
  readonly #clusters = new ClientCache<KafkaCluster>((cluster) => cluster.close());

  constructor(platform: Platform, resources: Resources) {
    this.#platform = platform;
    this.set = resources.register({
      kind: systemKind,
      destinations,
      check,
      changed: ({ name, deleted }) => {
        if (deleted) void this.#clusters.drop(name);
      },
    });
  }

  async names(): Promise<string[]> {
    return (await this.set.all()).map(({ name }) => name);
  }

  /** Throws `not_found`. Ask again for each use, since a change of the system closes its client. */
  async kafka(name: string): Promise<KafkaCluster> {
    return this.clusterOf(await this.set.get(name));
  }

  clusterOf(system: Resource<SystemSpec>): KafkaCluster {
    return this.#clusters.get(system, () => new KafkaCluster(system.spec.config, this.#platform.log));
  }

  feature(): Feature {
    return {
      handlers: { 'systems.test': async ({ params }) => this.#test(await this.set.get(params.name)) },
      close: () => this.#clusters.close(),
    };
  }

  #test(system: Resource<SystemSpec>): Promise<ConnectionTest> {
    const { registry } = system.spec.config;
    return testConnection({
      brokers: async () => {
        const { brokers, clusterId } = await this.clusterOf(system).metadata([]);
        return `Cluster ${clusterId} answers, with brokers at ${brokers.map(({ host, port }) => `${host}:${port}`).join(', ')}.`;
      },
      registry:
        registry &&
        (async () => {
          await new RegistryClient(registry).ping();
          return 'The schema registry answers.';
        }),
    });
  }
}
