import type { NewSchema } from '../../contract/schemas/schema.ts';
import type { Registered, TopicLink } from '../../contract/schemas/subjects.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { renderMetrics } from '../../platform/metrics.ts';
import { examine, register, requireCompatible } from './changes.ts';
import type { Context, Neighbours } from './context.ts';
import { subjectHandlers } from './handlers.ts';
import { linksOf, valueSchemas, type TopicSchema } from './links.ts';
import { registryLoops } from './observer.ts';
import { Registries } from './registries.ts';
import { SubjectStore } from './store.ts';

/** The subjects of each system's registry, and which topics use them. */
export class Schemas {
  readonly registries: Registries;
  readonly #context: Context;

  constructor(platform: Platform, neighbours: Neighbours) {
    this.registries = new Registries(neighbours.systems);
    this.#context = {
      ...neighbours,
      platform,
      registries: this.registries,
      store: new SubjectStore(platform.db),
    };
    neighbours.health.watch(async () =>
      (await this.registries.names()).map((name) => ({ source: 'registry', name })),
    );
  }

  /** Each topic's latest value schema, from one query of stored state. It may name topics that do not exist. */
  async topicSchemas(system: string): Promise<Map<string, TopicSchema>> {
    return valueSchemas(await this.#context.store.all(system));
  }

  /** The subjects known to describe a topic's keys or values. */
  async subjectsOf(system: string, topic: string, part: TopicLink['part']): Promise<string[]> {
    return (await this.#context.store.all(system))
      .filter((known) => linksOf(known).some((link) => link.topic === topic && link.part === part))
      .map(({ subject }) => subject);
  }

  /** Throws what `register` would, and changes nothing. */
  async checkNew(system: string, subject: string, schema: NewSchema): Promise<void> {
    requireCompatible(subject, await examine(await this.registries.get(system), subject, schema));
  }

  /** `topicSchemas` has the result at once. */
  async register(system: string, subject: string, schema: NewSchema): Promise<Registered> {
    return register(this.#context, await this.registries.get(system), subject, schema);
  }

  feature(): Feature {
    const { store } = this.#context;
    return {
      prepare: () => store.prepare(),
      handlers: subjectHandlers(this.#context),
      loops: registryLoops(this.#context),
      metrics: async () =>
        renderMetrics([
          {
            name: 'heddle_registry_subjects',
            help: "The subjects known in the system's schema registry.",
            series: [...(await store.counts())].map(([system, count]) => [{ system }, count]),
          },
        ]),
    };
  }
}
