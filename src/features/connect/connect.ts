import { ConnectClient } from '../../adapters/connect/index.ts';
import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { ConnectorManifest } from '../../contract/connector-manifest.ts';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import type { ConfigField } from '../../contract/plugins.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Feature } from '../../platform/feature.ts';
import { wholeList } from '../../platform/listing.ts';
import { kafkaSystemOf, systemOf, type EngineResource, type Engines } from '../engines/index.ts';
import type { Health } from '../health/index.ts';
import {
  asText,
  connectorOf,
  engineOf,
  type JobResource,
  type Jobs,
  type TextConfig,
} from '../jobs/index.ts';
import { ClientCache, restoreSecrets } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { groupOf } from './config.ts';
import type { ConnectEngine } from './connect-engine.ts';
import { Plugins } from './plugins.ts';

/** Everything needed to work on one job's connector directly. */
export interface Site {
  client: ConnectClient;
  system: string;
  kafka: KafkaCluster;
  connector: string;
  /** As Heddle sends it, with secrets in clear. The dead-letter topic's replication factor is left out. */
  config: TextConfig;
  /** The consumer group, if it is a sink. */
  group: string;
  manifest: ConnectorManifest | undefined;
}

interface ConnectParts {
  type: ConnectEngine;
  engines: Engines;
  jobs: Jobs;
  systems: Systems;
  health: Health;
}

/** What is particular to Connect beyond running jobs: its plugins, and direct access for other features. */
export class Connect {
  readonly #parts: ConnectParts;
  readonly #clients = new ClientCache<{ client: ConnectClient; plugins: Plugins }>();

  constructor(parts: ConnectParts) {
    this.#parts = parts;
    parts.health.watch(async () =>
      (await parts.engines.all()).flatMap(({ name, masked }) =>
        masked.config.metricsUrls?.length ? { source: 'counters', name } : [],
      ),
    );
  }

  /** Throws `conflict` for an engine of another type. */
  open(engine: EngineResource): { client: ConnectClient; plugins: Plugins } {
    if (engine.masked.type !== 'connect')
      throw new HeddleError(
        'conflict',
        `That is only for Kafka Connect, and the engine "${engine.name}" is ${engine.masked.type}.`,
      );
    return this.#clients.get(engine, () => {
      const client = new ConnectClient(engine.spec.config);
      return { client, plugins: new Plugins(client, this.#parts.type.manifests) };
    });
  }

  async clientOf(job: JobResource): Promise<ConnectClient> {
    return this.open(await this.#parts.jobs.engineOf(job)).client;
  }

  /** Throws `conflict` if Heddle does not know the engine's Kafka cluster. */
  async siteOf(job: JobResource): Promise<Site> {
    const { type, jobs, systems } = this.#parts;
    const engine = await jobs.engineOf(job);
    const connector = connectorOf(job.masked);
    const config = type.render(job.spec, null);
    return {
      client: this.open(engine).client,
      system: systemOf(engine.masked),
      kafka: systems.clusterOf(await kafkaSystemOf(systems, engine.masked)),
      connector,
      config,
      group: groupOf(connector, config),
      manifest: type.manifests.find(config['connector.class']),
    };
  }

  feature(): Feature {
    const { engines } = this.#parts;
    return {
      handlers: {
        'plugins.list': async ({ params, signal }) =>
          wholeList(await this.open(await engines.get(params.name)).plugins.list(signal)),
        'plugins.validate': async ({ params, body, signal }) => {
          const fields = await this.#validate(await engines.get(params.name), body, signal);
          return { valid: fields.every(({ errors }) => errors.length === 0), fields };
        },
      },
    };
  }

  async #validate(
    engine: EngineResource,
    draft: { connectorConfig: ConnectorConfig; job?: string },
    signal: AbortSignal,
  ): Promise<ConfigField[]> {
    const { jobs, type } = this.#parts;
    const named = draft.job === undefined ? undefined : await jobs.set.find(draft.job);
    const job = named && engineOf(named.masked) === engine.name ? named : undefined;
    const input = { name: draft.job || 'new-job', connectorConfig: asText(draft.connectorConfig) };
    const { spec } = restoreSecrets(
      input,
      job as { spec: typeof input; masked: typeof input } | undefined,
      (of, [, key]) => type.destinations(of, String(key)),
    );
    const name = job ? connectorOf(job.masked) : input.name;
    return (await this.open(engine).plugins.validate({ name, ...spec.connectorConfig }, signal)).fields;
  }
}
