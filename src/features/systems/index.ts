import { KafkaCluster } from '../../adapters/kafka/index.ts';
import { RegistryClient } from '../../adapters/registry/index.ts';
import type { ConnectionTest } from '../../contract/connection.ts';
import { systemKind, type System, type SystemSpec, type SystemType } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { testConnection } from '../health/index.ts';
import {
  ClientCache,
  hostsOf,
  scrubAll,
  secretsOf,
  subsetOf,
  type Subset,
  type WriteContext,
  type Path,
  type Resource,
  type Resources,
  type ResourceSet,
} from '../resources/index.ts';

export type KafkaSystem = Resource<SystemSpec<'kafka'>>;

/** Tries a system that is not Kafka. */
export type SystemTest = (
  system: SystemSpec<Exclude<SystemType, 'kafka'>>,
  signal: AbortSignal,
) => Promise<ConnectionTest>;

const isKafka = (spec: SystemSpec): spec is SystemSpec<'kafka'> => spec.type === 'kafka';

function destinations(spec: SystemSpec, [, section]: Path): unknown {
  if (!isKafka(spec)) {
    const { host, port, url, endpoint, account, oauth } = spec.config as Record<string, unknown>;
    const tokenUrl = (oauth as { tokenUrl?: string } | undefined)?.tokenUrl;
    return [host, port, account, ...[url, endpoint, tokenUrl].map((text) => hostsOf(text as string))];
  }
  const { brokers, registry, sasl } = spec.config;
  if (section === 'registry') return hostsOf(registry?.url);
  const tokenUrl = sasl?.mechanism === 'OAUTHBEARER' ? sasl.tokenUrl : undefined;
  return [brokers.toSorted(), hostsOf(tokenUrl)];
}

async function check(spec: SystemSpec, { previous }: WriteContext<SystemSpec, undefined>): Promise<void> {
  if ((previous?.masked.type ?? spec.type) !== spec.type)
    throw invalidField('/type', 'cannot change', 'Create another system.');
  const sasl = isKafka(spec) ? spec.config.sasl : undefined;
  if (sasl?.mechanism === 'OAUTHBEARER' && !sasl.token && !(sasl.tokenUrl && sasl.clientId)) {
    throw invalidField('/config/sasl', 'needs either token, or tokenUrl and clientId');
  }
}

/** The systems, and one client for each that is a Kafka cluster. */
export class Systems {
  readonly set: ResourceSet<SystemSpec, System, undefined>;
  readonly clusters: Subset<SystemSpec<'kafka'>>;
  readonly #platform: Platform;
  readonly #clients = new ClientCache<KafkaCluster>((cluster) => cluster.close());

  constructor(platform: Platform, resources: Resources) {
    this.#platform = platform;
    this.set = resources.register<SystemSpec, System>({
      kind: systemKind,
      destinations,
      check,
      changed: ({ name, deleted }) => {
        if (deleted) void this.#clients.drop(name);
      },
      list: { keeps: (system, { type }: { type?: string[] }) => type?.includes(system.type) ?? true },
    });
    this.clusters = subsetOf(this.set, 'Kafka system', isKafka);
  }

  /** Of the Kafka systems. */
  async names(): Promise<string[]> {
    return (await this.clusters.all()).map(({ name }) => name);
  }

  /** Throws `not_found`. Ask again for each use, since a change of the system closes its client. */
  async kafka(name: string): Promise<KafkaCluster> {
    return this.clusterOf(await this.clusters.get(name));
  }

  clusterOf(system: KafkaSystem): KafkaCluster {
    return this.#clients.get(system, () => new KafkaCluster(system.spec.config, this.#platform.log));
  }

  feature(testOther: SystemTest): Feature {
    return {
      handlers: {
        'systems.test': async ({ params, signal }) => {
          const system = await this.set.get(params.name);
          if (isKafka(system.spec)) return this.#test(system as KafkaSystem);
          return scrubAll(await testOther(system.spec, signal), secretsOf(system));
        },
      },
      close: () => this.#clients.close(),
    };
  }

  #test(system: KafkaSystem): Promise<ConnectionTest> {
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
