import { engineKind, type AnyEngineSpec, type EngineSpec } from '../../contract/engines.ts';
import { jobKind, jobStatuses, type Job, type JobSpec, type JobStatus } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { FLINK_ENGINE, isTransform } from '../../contract/transforms.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { requireAccess, runsJobs, type Engines } from '../engines/index.ts';
import type { KindRules, Path, ResourceSet, WriteContext } from '../resources/index.ts';
import type { JobEngines } from './job-engine.ts';
import {
  activeHold,
  claimOf,
  connectorOf,
  ENGINE_LOOP,
  engineOf,
  newControl,
  ordered,
  type JobControl,
  type JobResource,
  type Orders,
} from './job.ts';
import type { JobState, JobStateStore } from './state-store.ts';

export type JobSet = ResourceSet<JobSpec, Job, JobControl>;
type Context = WriteContext<JobSpec, JobControl>;

interface RuleParts {
  platform: Platform;
  engines: Engines;
  jobEngines: JobEngines;
  states: JobStateStore;
  present: (jobs: JobResource[], brief: boolean) => Promise<Job[]>;
  isLeaving: (claim: string) => Promise<boolean>;
}

const claim = (spec: JobSpec): string => claimOf(engineOf(spec), connectorOf(spec));

/** Leaves out what is the default or is derived, so that equal jobs have equal specs. */
function minimalSpec(input: JobSpec, { previous, echoedId }: Context): JobSpec {
  const { desiredState, connectorType, udfUpload, ...fields } = input;
  const {
    taskId = previous?.masked.taskId,
    connector = previous?.masked.connector,
    engine = previous ? previous.masked.engine : isTransform(input) ? FLINK_ENGINE : undefined,
  } = fields;
  const spec = {
    ...fields,
    taskId: taskId === echoedId || taskId === previous?.id ? undefined : taskId,
    connector: connector === fields.name ? undefined : connector,
    engine: engine === DEFAULT_NAME ? undefined : engine,
  };
  for (const field of ['engine', 'connector'] as const) {
    if (previous && spec[field] !== previous.masked[field])
      throw invalidField(`/${field}`, 'cannot change', 'Create another job, and delete this one.');
  }
  if (spec.jobConfig?.setAsideRejectedRows && !(spec.jobConfig.deadLetters && spec.jobConfig.maxBadRows)) {
    throw invalidField('/jobConfig/setAsideRejectedRows', 'needs deadLetters and maxBadRows');
  }
  return spec;
}

/** A write says what should run, so it also undoes drift, even if the spec itself is the same. */
function controlAfter(
  { desiredState }: JobSpec,
  { previous, caller }: Context,
  state: JobState | undefined,
): JobControl {
  // The state is an order of its own, since the connector may be on the engine already.
  if (!previous)
    return ordered(
      newControl(true, desiredState ?? 'RUNNING', caller),
      desiredState ? ['state'] : [],
      caller,
    );
  const { control } = previous;
  const kinds: (keyof Orders)[] = [];
  const configDrifted = state?.drift?.changes.some(({ path }) => path !== '/desiredState');
  if (configDrifted || state?.status === 'LOST' || !control.managed) kinds.push('config');
  if (desiredState && (desiredState !== control.desiredState || state?.drift)) kinds.push('state');
  if (kinds.length === 0) return control;
  const notice = kinds.includes('state') ? null : control.notice;
  return {
    ...ordered(control, kinds, caller, notice),
    managed: true,
    desiredState: desiredState ?? control.desiredState,
  };
}

export function jobRules({
  platform,
  engines,
  jobEngines,
  states,
  present,
  isLeaving,
}: RuleParts): KindRules<JobSpec, Job, JobControl> {
  const engineFor = async (spec: JobSpec, context: Context): Promise<EngineSpec> => {
    const engine = await context.find<AnyEngineSpec>(engineKind, engineOf(spec));
    if (engine && runsJobs(engine)) return engine;
    if (engine) throw invalidField('/engine', `"${engine.name}" runs batch tasks, not jobs`);
    throw invalidField(
      '/engine',
      `there is no engine "${engineOf(spec)}"`,
      `Set HEDDLE_${engineOf(spec) === FLINK_ENGINE ? 'FLINK' : 'CONNECT'}_URL, or create one at /engines.`,
    );
  };
  const stateOf = async (job: JobResource | undefined): Promise<JobState | undefined> =>
    job && (await states.find([job.id])).get(job.id);

  return {
    kind: jobKind,
    keepsTombstone: () => true,
    present,
    claim,
    needs: (spec) => [{ kind: engineKind, name: engineOf(spec), path: '/engine' }],
    isDeclared: ({ control }) => control.managed,
    changed: ({ masked }) => platform.loops.wake(ENGINE_LOOP, engineOf(masked)),
    compose: (spec, { desiredState }) => (desiredState === 'RUNNING' ? spec : { ...spec, desiredState }),
    destinations: (spec, [, key]) =>
      Object.values(jobEngines).map((type) => type.destinations(spec, String(key))),

    async prepare(input, context) {
      const minimal = minimalSpec(input, context);
      const engine = await engineFor(minimal, context);
      requireAccess(engine, 'manage');
      const spec = { ...minimal, ...jobEngines[engine.type].normalize(input) };
      const typeOf = (of: JobSpec): string => jobEngines[engine.type].describe(of).connectorType;
      const { connectorType = typeOf(spec) } = input;
      if (
        connectorType !== typeOf(spec) &&
        connectorType !== (context.previous && typeOf(context.previous.masked))
      ) {
        throw invalidField(
          '/connectorType',
          `is ${typeOf(spec)} for this config`,
          'Leave it out; it is inferred.',
        );
      }
      return { spec, control: controlAfter(input, context, await stateOf(context.previous)) };
    },

    async check(spec, context) {
      const engine = await engineFor(spec, context);
      // The connector of a job that was just deleted may still be on the engine, and is no obstacle.
      const mustBeNew = context.createOnly && !(await isLeaving(claim(spec)));
      const { secretPaths = [], plainPaths = [] } = await jobEngines[engine.type].validate(engine, spec, {
        previous: context.previous,
        mustBeNew,
        lookup: context,
      });
      const inConfig = (paths: Path[]): Path[] => paths.map((path) => ['connectorConfig', ...path]);
      return { secretPaths: inConfig(secretPaths), plainPaths: inConfig(plainPaths) };
    },

    async checkDelete(job) {
      if (activeHold(job.control, platform.clock.now())) {
        throw new HeddleError(
          'conflict',
          `Heddle is working on the job "${job.name}": ${job.control.hold?.notice}`,
          { hint: 'Try again when that is done.' },
        );
      }
      const engine = await engines.find(engineOf(job.masked));
      if (!engine || (await stateOf(job))?.status === 'LOST') return;
      requireAccess(engine.masked, 'manage');
      jobEngines[engine.masked.type].requireReachable(job.masked);
    },

    async deleteWarnings(job) {
      const warning = (await present([job], false))[0]?.slot?.warning;
      return warning ? [warning] : [];
    },

    list: {
      sort: 'status',
      sortValues: { status: ({ status }: Job) => jobStatuses.indexOf(status) },
      searched: (job) => [
        job.connector,
        job.connectorType,
        job.error,
        ...Object.keys({ ...job.sourceList, ...job.targetList }),
      ],
      keeps: (job, { status, engine }: { status?: JobStatus[]; engine?: string }) =>
        (status?.includes(job.status) ?? true) && (engine ?? job.engine) === job.engine,
    },
  };
}
