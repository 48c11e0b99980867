import { FlinkClient, FlinkError } from '../../adapters/flink/index.ts';
import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { KafkaSystemConfig } from '../../contract/systems.ts';
import { HeddleError } from '../../platform/errors.ts';
import { kafkaSystemOf, systemOf } from '../engines/index.ts';
import type { JarStore } from '../jars/index.ts';
import { rootCause } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import type { Schemas } from '../schemas/index.ts';
import type { Systems } from '../systems/index.ts';
import { Runner } from './runner.ts';

export interface SiteParts {
  systems: Systems;
  schemas: Schemas;
  jars: JarStore;
}

/** One Flink cluster, with the Kafka system that its transforms read and write. */
export class Site {
  readonly engine: EngineSpec;
  readonly system: string;
  readonly flink: FlinkClient;
  readonly runner: Runner;
  readonly schemas: Schemas;
  readonly jars: JarStore;
  readonly #systems: Systems;

  constructor(engine: EngineSpec, { systems, schemas, jars }: SiteParts) {
    this.engine = engine;
    this.system = systemOf(engine);
    this.flink = new FlinkClient(engine.config);
    this.runner = new Runner(this.flink, jars);
    this.schemas = schemas;
    this.jars = jars;
    this.#systems = systems;
  }

  /** Throws `conflict` if Heddle does not know the cluster. */
  async kafka(): Promise<{ cluster: KafkaCluster; config: KafkaSystemConfig }> {
    const system = await kafkaSystemOf(this.#systems, this.engine);
    return { cluster: this.#systems.clusterOf(system), config: system.spec.config };
  }

  /** The first broker, which names datasets, and what Flink's words must not show. */
  async facts(): Promise<{ broker: string; secrets: string[] }> {
    const system = await this.#systems.clusters.find(this.system);
    return {
      broker: system?.masked.config.brokers[0] ?? this.system,
      secrets: system ? secretsOf(system) : [],
    };
  }

  /** The cluster's settings. Throws `conflict` if it cannot run Heddle's runner. */
  async requireSubmission(signal?: AbortSignal): Promise<Map<string, string>> {
    const [settings, { 'flink-version': version }] = await Promise.all([
      this.flink.settings(signal),
      this.flink.overview(signal),
    ]);
    if (!version.startsWith('2.'))
      throw this.#onlyObserved(`it runs Flink ${version}`, 'Transforms are built for Flink 2.2.');
    if (settings.get('web.submit.enable')?.toLowerCase() === 'false')
      throw this.#onlyObserved('it takes no jars', "Set web.submit.enable to true in Flink's config.");
    return settings;
  }

  /** The folder for checkpoints. Throws `conflict` for a cluster that Heddle can only observe. */
  async checkpointRoot(signal?: AbortSignal): Promise<string> {
    const settings = await this.requireSubmission(signal);
    const root = settings.get('execution.checkpointing.dir') ?? settings.get('state.checkpoints.dir');
    if (root) return root.replace(/\/$/, '');
    throw this.#onlyObserved(
      'it has no checkpoint folder',
      "Set execution.checkpointing.dir in Flink's config to storage that outlives its machines.",
    );
  }

  /** The innermost cause of a refusal by Flink, without secrets. Any other error is thrown again. */
  async reasonOf(error: unknown, secrets: string[] = []): Promise<string> {
    if (!(error instanceof FlinkError) || !error.trace) throw error;
    return this.lineOf(error.trace, secrets);
  }

  async lineOf(trace: string, secrets: string[] = []): Promise<string> {
    return rootCause(scrub(trace, [...secrets, ...(await this.facts()).secrets]));
  }

  #onlyObserved(lack: string, hint: string): HeddleError {
    const message = `Heddle can only observe the engine "${this.engine.name}": ${lack}.`;
    return new HeddleError('conflict', message, { hint });
  }
}
