import { ConnectClient, PROBE_PREFIX } from '../../adapters/connect/index.ts';
import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { JobSpec } from '../../contract/jobs/job.ts';
import type { Platform } from '../../platform/feature.ts';
import { same } from '../../platform/same.ts';
import { systemOf } from '../engines/index.ts';
import type { Health } from '../health/index.ts';
import {
  connectorOf,
  type Count,
  type EngineSession,
  type JobDatasets,
  type JobResource,
  type Observed,
  type Step,
  type Subject,
  type TextConfig,
} from '../jobs/index.ts';
import { scrubAll } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { ActiveTopics } from './active-topics.ts';
import {
  commaList,
  DEAD_LETTER_REPLICAS,
  DEAD_LETTER_TOPIC,
  directionOf,
  groupOf,
  renderConfig,
} from './config.ts';
import type { Flow } from './counting/flow.ts';
import { RowCounter } from './counting/row-counter.ts';
import { datasetsByRules, paired } from './dataset-rules.ts';
import type { Manifests } from './manifests.ts';
import { toObserved } from './observed.ts';
import { Plugins } from './plugins.ts';

const MAX_DEAD_LETTER_REPLICAS = 3;
const BROKERS_DEFAULT = -1;

interface SessionParts {
  platform: Platform;
  systems: Systems;
  health: Health;
  manifests: Manifests;
}

/** One Connect cluster, as the jobs feature sees it. */
export class ConnectSession implements EngineSession {
  readonly #engine: EngineSpec;
  readonly #parts: SessionParts;
  readonly #client: ConnectClient;
  readonly #plugins: Plugins;
  readonly #activeTopics: ActiveTopics;
  readonly #counter: RowCounter;
  /** Searching their names for secrets in every sweep would be a good part of its time. */
  readonly #datasets = new WeakMap<JobResource, { from: unknown; datasets: JobDatasets }>();
  #kafka: { cluster: KafkaCluster; broker: string } | undefined;

  constructor(engine: EngineSpec, parts: SessionParts) {
    this.#engine = engine;
    this.#parts = parts;
    this.#client = new ConnectClient(engine.config);
    this.#plugins = new Plugins(this.#client, parts.manifests);
    this.#activeTopics = new ActiveTopics(this.#client);
    this.#counter = new RowCounter(engine, parts);
  }

  async observe(_known: JobResource[], signal: AbortSignal): Promise<Map<string, Observed>> {
    const { systems } = this.#parts;
    const [names, expanded, system] = await Promise.all([
      this.#client.names(signal),
      this.#client.expanded(signal),
      systems.clusters.find(systemOf(this.#engine)),
    ]);
    this.#kafka = system && { cluster: systems.clusterOf(system), broker: system.masked.config.brokers[0]! };
    const details = new Map(Object.entries(expanded));
    const jobs = names.filter((name) => !name.startsWith(PROBE_PREFIX));
    return new Map(jobs.map((name) => [name, toObserved(details.get(name))]));
  }

  async apply(
    step: Step,
    { spec }: JobResource,
    observed: Observed | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const connector = connectorOf(spec);
    switch (step.name) {
      case 'create':
        return this.#client.create(connector, await this.#configToSend(spec, observed), step.state, signal);
      case 'configure':
        return this.#client.configure(connector, await this.#configToSend(spec, observed), signal);
      case 'restart':
        return this.#client.restart(connector, step.onlyFailed, signal);
      case 'delete':
        return this.#client.delete(connector, signal);
      case 'recover':
        return; // Connect keeps its own connectors, so none is ever stranded.
      default:
        return this.#client.change(connector, step.name, signal);
    }
  }

  async count(subjects: Subject[], signal: AbortSignal): Promise<Count[]> {
    const unlisted = subjects.filter(
      ({ observed }) =>
        observed?.config && (observed.direction === 'source' || observed.config['topics.regex']),
    );
    await this.#activeTopics.refresh(
      unlisted.map(({ job }) => connectorOf(job.masked)),
      signal,
    );
    const flows = subjects.map((subject) => ({
      ...subject,
      flow: this.#flowOf(subject.job.spec, subject.observed),
    }));
    return this.#counter.count(flows, this.#kafka?.cluster, signal);
  }

  datasets(job: JobResource, observed: Observed | undefined): JobDatasets {
    const from = { flow: this.#flowOf(job.spec, observed), broker: this.#kafka?.broker };
    const known = this.#datasets.get(job);
    if (known && same(known.from, from)) return known.datasets;
    const datasets = this.#datasetsOf(from.flow);
    this.#datasets.set(job, { from, datasets });
    return datasets;
  }

  secretKeys(config: TextConfig, signal: AbortSignal): Promise<string[]> {
    return this.#plugins.secretKeys(config, signal);
  }

  #datasetsOf({ config, direction, topics, group, deadLetterTopic }: Flow): JobDatasets {
    const namespace = `kafka://${this.#kafka?.broker ?? systemOf(this.#engine)}`;
    const topic = (name: string): DatasetRef => ({ namespace, name, system: systemOf(this.#engine) });
    const outside = datasetsByRules(
      this.#parts.manifests.find(config['connector.class'])?.datasets ?? [],
      config,
      topics,
    );
    const { datasets, topics: all, pairs } = paired(outside, topics);
    const [named, inKafka] = [scrubAll(datasets, []), all.map(topic)];
    const sides: Pick<JobDatasets, 'reads' | 'writes' | 'pairs'> =
      direction === 'sink'
        ? { reads: inKafka, writes: named, pairs: pairs.map(([table, from]) => [from, table]) }
        : { reads: named, writes: inKafka, pairs };
    return { ...sides, group, deadLetters: deadLetterTopic ? topic(deadLetterTopic) : null };
  }

  #render(spec: JobSpec, observed: Observed | undefined): TextConfig {
    const direction = directionOf(
      spec.connectorConfig,
      this.#parts.manifests.find(spec.connectorConfig['connector.class']),
    );
    return renderConfig(spec, direction, observed?.config ?? null);
  }

  /** Connect's default of three replicas would fail on a smaller cluster. */
  async #configToSend(spec: JobSpec, observed: Observed | undefined): Promise<TextConfig> {
    const config = this.#render(spec, observed);
    if (!spec.jobConfig?.deadLetters || !config[DEAD_LETTER_TOPIC] || DEAD_LETTER_REPLICAS in config)
      return config;
    const brokers = (await this.#kafka?.cluster.metadata([]).catch(() => undefined))?.brokers.length;
    return {
      ...config,
      [DEAD_LETTER_REPLICAS]: String(brokers ? Math.min(brokers, MAX_DEAD_LETTER_REPLICAS) : BROKERS_DEFAULT),
    };
  }

  #flowOf(spec: JobSpec, observed: Observed | undefined): Flow {
    const connector = connectorOf(spec);
    const wanted = this.#render(spec, observed);
    const config = observed?.config ?? wanted;
    const manifest = this.#parts.manifests.find(config['connector.class']);
    const direction = observed?.direction ?? directionOf(config, manifest);
    const isSink = direction === 'sink';
    const named = (isSink ? ['topics'] : (manifest?.topicKeys ?? [])).flatMap((key) =>
      commaList(config[key]),
    );
    return {
      connector,
      config,
      direction,
      topics: [...new Set([...named, ...this.#activeTopics.of(connector)])],
      group: isSink ? groupOf(connector, config) : null,
      // The spec's comes first, so that its end is known before the engine writes to it.
      deadLetterTopic: (isSink && (wanted[DEAD_LETTER_TOPIC] || config[DEAD_LETTER_TOPIC])) || null,
    };
  }
}
