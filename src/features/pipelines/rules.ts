import { KafkaCluster } from '../../adapters/kafka/index.ts';
import { engineKind } from '../../contract/engines.ts';
import { jobKind } from '../../contract/jobs/job.ts';
import {
  pipelineDefaults,
  pipelineKind,
  pipelineStatuses,
  type Pipeline,
  type PipelineSpec,
  type PipelineStatus,
} from '../../contract/pipelines/pipeline.ts';
import { DEFAULT_NAME, systemKind } from '../../contract/systems.ts';
import { invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { same } from '../../platform/same.ts';
import { requireAccess } from '../engines/index.ts';
import type { KindRules, Lookup, ResourceSet } from '../resources/index.ts';
import { ownNameOf, PIPELINE_LOOP, type PipelineControl, type PipelineResource } from './layout.ts';
import { enforce, type Draft } from './preflight.ts';

/** Leaves room in the names of its jobs. */
const MAX_NAME_LENGTH = 300;

export type PipelineSet = ResourceSet<PipelineSpec, Pipeline, PipelineControl>;

interface RuleParts {
  platform: Platform;
  draftOf: (spec: PipelineSpec, previous: PipelineResource | undefined, lookup: Lookup) => Promise<Draft>;
  present: (pipelines: PipelineResource[]) => Promise<Pipeline[]>;
}

/** Leaves out the defaults, so that equal pipelines have equal specs. */
function minimalSpec({ desiredState, ...fields }: PipelineSpec): PipelineSpec {
  const defaults: Record<string, unknown> = { ...pipelineDefaults, engine: DEFAULT_NAME };
  return Object.fromEntries(
    Object.entries(fields).filter(([key, value]) => defaults[key] !== value),
  ) as PipelineSpec;
}

/** Old records in its topics would be written to the target, as if they were its source's. */
async function requireFreePrefix(
  { name, topicPrefix }: PipelineSpec,
  { all }: Lookup,
  connect: () => KafkaCluster,
): Promise<void> {
  if (topicPrefix === undefined) return;
  const start = `${topicPrefix}.`;
  const rival = (await all<PipelineSpec>(pipelineKind)).find(
    (other) =>
      other.name !== name &&
      other.topicPrefix &&
      (start.startsWith(`${other.topicPrefix}.`) || other.topicPrefix.startsWith(start)),
  );
  if (rival) throw invalidField('/topicPrefix', `overlaps that of the pipeline "${rival.name}"`);
  // A client of its own, as the system may be new in this same apply.
  const kafka = connect();
  const { topics } = await kafka.metadata().finally(() => kafka.close());
  const taken = [...topics.keys()].find((topic) => topic.startsWith(start));
  if (taken)
    throw invalidField(
      '/topicPrefix',
      `is the start of the topic "${taken}"`,
      'Choose another, or delete those topics.',
    );
}

export function pipelineRules({
  platform,
  draftOf,
  present,
}: RuleParts): KindRules<PipelineSpec, Pipeline, PipelineControl> {
  return {
    kind: pipelineKind,
    keepsTombstone: () => true,
    present,
    destinations: () => null,
    changed: ({ id }) => platform.loops.wake(PIPELINE_LOOP, id),
    compose: (spec, { desiredState }) => (desiredState === 'RUNNING' ? spec : { ...spec, desiredState }),
    needs: ({ source, target, engine = DEFAULT_NAME }) => [
      { kind: systemKind, name: source.system, path: '/source/system' },
      { kind: systemKind, name: target.system, path: '/target/system' },
      { kind: engineKind, name: engine, path: '/engine' },
    ],

    prepare(input, { previous }) {
      const spec = minimalSpec(input);
      // As a read gave it.
      if (previous && spec.topicPrefix === ownNameOf(previous)) delete spec.topicPrefix;
      if (spec.name.length > MAX_NAME_LENGTH)
        throw invalidField('/name', `must not have more than ${MAX_NAME_LENGTH} characters`);
      for (const field of ['source', 'target', 'engine', 'deletes', 'topicPrefix'] as const) {
        if (previous && !same(spec[field], previous.masked[field]))
          throw invalidField(`/${field}`, 'cannot change', 'Create another pipeline, and delete this one.');
      }
      return {
        spec,
        control: { desiredState: input.desiredState ?? previous?.control.desiredState ?? 'RUNNING' },
      };
    },

    async check(spec, context) {
      const { previous, find } = context;
      const draft = await draftOf(spec, previous, context);
      requireAccess(draft.engine, 'manage');
      // The job of a deleted pipeline is about to go.
      for (const name of previous ? [] : [`${spec.name}-source`, `${spec.name}-sink`]) {
        const job = await find(jobKind, name);
        if (job && !job.ownedBy)
          throw invalidField('/name', `would name a job "${name}", and there is one of that name`);
      }
      if (!previous)
        await requireFreePrefix(spec, context, () => new KafkaCluster(draft.kafka.config, platform.log));
      if (!same(spec.tables, previous?.masked.tables)) await enforce(draft);
    },

    list: {
      sort: 'status',
      sortValues: { status: ({ status }: Pipeline) => pipelineStatuses.indexOf(status) },
      searched: ({ source, target, tables, error }) => [
        source.system,
        target.system,
        error,
        ...tables.flatMap((rule) => [rule.source ?? rule.pattern ?? null, rule.target ?? null]),
      ],
      keeps: (pipeline, { status }: { status?: PipelineStatus[] }) =>
        status?.includes(pipeline.status) ?? true,
    },
  };
}
