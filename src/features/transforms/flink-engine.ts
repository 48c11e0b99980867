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
import { ClientCache, hostsOf, type Findings } from '../resources/index.ts';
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
  readonly #sites = new ClientCache<Site>();

  constructor(platform: Platform, parts: SiteParts) {
    this.deployments = new DeploymentStore(platform.db, platform.secrets);
    this.#platform = platform;
    this.#parts = parts;
  }

  siteOf(engine: EngineResource): Site {
    return this.#sites.get(engine, () => new Site(engine.spec, this.#parts));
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
    { previous }: { previous: JobResource | undefined },
  ): Promise<Findings> {
    if (previous) this.requireReachable(previous.masked);
    const deployment = previous && (await this.deployments.find(previous.id));
    if (deployment?.definition !== definitionOf(spec)) {
      const { blueprint } = await checkTransform(new Site(engine, this.#parts), spec);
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

  open(engine: EngineResource): EngineSession {
    return new FlinkSession(this.siteOf(engine), this.deployments);
  }
}
