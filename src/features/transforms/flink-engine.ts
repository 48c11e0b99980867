import { isDeepStrictEqual } from 'node:util';
import type { ConnectionTest } from '../../contract/connection.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import type { Job, JobSpec } from '../../contract/jobs/job.ts';
import { transformTypes, type JarConfig } from '../../contract/transforms.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { EngineResource } from '../engines/index.ts';
import {
  asText,
  type EngineSession,
  type JobEngine,
  type JobResource,
  type Jobs,
  type TextConfig,
} from '../jobs/index.ts';
import { hostsOf, type Findings, type Lookup } from '../resources/index.ts';
import { awaitedTopics } from './awaited-topics.ts';
import { checkTransform } from './blueprint.ts';
import {
  deadLetterTopicOf,
  definitionOf,
  FOREIGN_ID,
  groupOf,
  normalize,
  secretArguments,
  typeOf,
} from './config.ts';
import { testFlink } from './connection-test.ts';
import { startAfterEdit } from './edits.ts';
import { FlinkSession } from './session.ts';
import { Site, type SiteParts } from './site.ts';
import { DeploymentStore } from './store.ts';

/** Flink as an engine for jobs. */
export class FlinkEngine implements JobEngine {
  readonly category = 'transform';
  readonly groupOf = groupOf;
  readonly deployments: DeploymentStore;
  readonly #platform: Platform;
  readonly #parts: SiteParts;
  readonly #sites = new Map<string, Site>();

  constructor(platform: Platform, parts: SiteParts) {
    this.deployments = new DeploymentStore(platform.db, platform.secrets);
    this.#platform = platform;
    this.#parts = parts;
  }

  /** Kept for as long as the spec is the same, since a new site hashes the runner's jar again. The spec need not be stored. */
  siteOf(engine: EngineSpec): Site {
    const known = this.#sites.get(engine.name);
    if (known && isDeepStrictEqual(known.engine, engine)) return known;
    const site = new Site(engine, this.#parts);
    this.#sites.set(engine.name, site);
    return site;
  }

  /** The jars of the jobs' specs, and those that still run while an edit is carried out. */
  async jarUses(jobs: Jobs): Promise<{ job: string; jar: string | null | undefined }[]> {
    const [all, deployments] = await Promise.all([jobs.set.all(), this.deployments.all()]);
    const running = new Map(deployments.map(({ id, blueprint }) => [id, blueprint.jar]));
    return all.flatMap(({ id, name: job, masked }) =>
      [masked.udfUpload, running.get(id)].map((jar) => ({ job, jar })),
    );
  }

  describe(spec: JobSpec): Pick<Job, 'connectorType' | 'direction' | 'deadLetterTopic'> {
    return { connectorType: typeOf(spec), direction: null, deadLetterTopic: deadLetterTopicOf(spec) };
  }

  normalize(input: JobSpec): Pick<JobSpec, 'connectorConfig' | 'udfUpload'> {
    this.requireReachable(input);
    return normalize(this.#platform.validator, input);
  }

  /** A secret argument goes to the program, and from there to any address among the others. */
  destinations({ connectorConfig, udfUpload }: JobSpec, key: string): unknown {
    const { entryClass, arguments: args } = connectorConfig as JarConfig;
    if (key !== 'arguments' || !Array.isArray(args)) return null;
    const addresses = args.map(String).filter((argument) => /\/\/|:\d|\w\.\w/.test(argument));
    return [udfUpload, entryClass, addresses.map(hostsOf)];
  }

  async validate(
    engine: EngineSpec,
    spec: JobSpec,
    { previous, lookup }: { previous: JobResource | undefined; lookup: Lookup },
  ): Promise<Findings> {
    if (previous) this.requireReachable(previous.masked);
    const deployment = previous && (await this.deployments.find(previous.id));
    const site = this.siteOf(engine);
    // A new job whose input is still to be made is planned when it is deployed, which is tried until that works.
    const waits =
      !deployment && (await awaitedTopics(spec, async () => (await site.kafka()).cluster, lookup)).length > 0;
    if (!waits && deployment?.definition !== definitionOf(spec)) {
      const { blueprint } = await checkTransform(site, spec);
      startAfterEdit(deployment, blueprint, spec);
    }
    // A join on `a.token = b.token` only looks like a secret.
    return { secretPaths: secretArguments(spec), plainPaths: [['sql']] };
  }

  requireReachable(spec: JobSpec): void {
    if (typeOf(spec) !== transformTypes.other) return;
    throw new HeddleError(
      'conflict',
      `Heddle did not submit the job "${spec.name}", so it only observes it.`,
      {
        hint: 'Change it where it was submitted.',
      },
    );
  }

  render(spec: JobSpec): TextConfig {
    return typeOf(spec) === transformTypes.other
      ? asText(spec.connectorConfig)
      : { definition: definitionOf(spec) };
  }

  /** The program of a Flink job cannot be changed behind Heddle's back, so only a foreign job has anything to take in. */
  absorb(spec: JobSpec, observed: TextConfig): JobSpec {
    return FOREIGN_ID in observed ? { ...spec, connectorConfig: observed } : spec;
  }

  test(engine: EngineSpec, signal: AbortSignal): Promise<ConnectionTest> {
    return testFlink(this.siteOf(engine), signal);
  }

  open(engine: EngineResource): EngineSession {
    return new FlinkSession(this.siteOf(engine.spec), this.deployments);
  }
}
