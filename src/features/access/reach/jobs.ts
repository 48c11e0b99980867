import { engineKind, type AnyEngineSpec } from '../../../contract/engines.ts';
import type { JobSpec } from '../../../contract/jobs/job.ts';
import type { SqlConfig, TransformDraft } from '../../../contract/transforms.ts';
import { recordsOf } from '../../catalog/index.ts';
import { runsJobs, systemOf } from '../../engines/index.ts';
import { asText, connectorOf, deadLetterTopicFor, engineOf } from '../../jobs/index.ts';
import type { WriteContext } from '../../resources/index.ts';
import { awaitedTopics, namesIn } from '../../transforms/index.ts';
import type { AccessParts } from '../parts.ts';
import { connectorUses } from './connectors.ts';
import { anything, reading, readingAndWriting, writing, type Use } from './use.ts';

type Context = WriteContext<JobSpec, unknown>;

const DEAD_LETTER_TOPIC = 'errors.deadletterqueue.topic.name';

/** The topics that Flink would be offered as tables. That is every name in the SQL that a topic has, be it a column's. */
export async function transformReads(
  { systems }: AccessParts,
  system: string,
  { connectorConfig: { sql, inputs = {} }, udfUpload }: TransformDraft,
): Promise<Use[]> {
  if (udfUpload) return anything('/udfUpload', 'a jar, whose code can reach anything');
  const cluster = await systems.kafka(system);
  const { topics, failures } = await cluster.metadata([
    ...new Set([...namesIn(sql), ...Object.keys(inputs)]),
  ]);
  return [...topics.keys(), ...failures.keys()].map((name) =>
    reading('/connectorConfig/sql', { type: 'topic', system, name }),
  );
}

/** Its usual dead-letter topic is a job's own, unless another job may fill it, or has left letters in it. */
async function ownsDeadLetters(
  { jobs, catalog }: AccessParts,
  spec: JobSpec,
  { system, topic }: { system: string; topic: string },
  { previous }: Context,
): Promise<boolean> {
  if (topic !== deadLetterTopicFor(spec.name)) return false;
  const others = (await jobs.set.all()).filter(({ name }) => name !== spec.name);
  if (others.some(({ masked }) => deadLetterTopicFor(connectorOf(masked)) === topic)) return false;
  const document = (await catalog.snapshot(system)).topics.get(topic);
  if (!document || recordsOf(document) === 0) return true;
  return previous !== undefined && document.seenAt >= Date.parse(previous.common.createDate);
}

export async function jobUses(parts: AccessParts, spec: JobSpec, context: Context): Promise<Use[]> {
  const engine = await context.shown<AnyEngineSpec>(engineKind, engineOf(spec));
  if (!engine || !runsJobs(engine)) return anything('/engine', 'an engine that runs no jobs');
  const system = systemOf(engine);
  const uses: Use[] = [];
  if (engine.type === 'connect') {
    const config = asText(spec.connectorConfig);
    uses.push(...connectorUses(config, parts.manifests.find(config['connector.class']), { system }));
  } else {
    const connectorConfig = spec.connectorConfig as SqlConfig;
    // Its SQL is not planned yet, so any name in it may become a topic before it is.
    if ((await awaitedTopics(spec, () => parts.systems.kafka(system), context)).length > 0)
      return anything('/connectorConfig/sql', 'a transform whose input is not there yet');
    uses.push(
      ...(await transformReads(parts, system, { connectorConfig, udfUpload: spec.udfUpload ?? undefined })),
    );
    if (!spec.udfUpload)
      uses.push(
        writing('/connectorConfig/output/topic', {
          type: 'topic',
          system,
          name: connectorConfig.output.topic,
        }),
      );
  }

  const named = (spec.connectorConfig[DEAD_LETTER_TOPIC] as string | null | undefined)?.trim();
  const topic = named || (spec.jobConfig?.deadLetters ? deadLetterTopicFor(connectorOf(spec)) : undefined);
  if (topic === undefined || (await ownsDeadLetters(parts, spec, { system, topic }, context))) return uses;
  const path = named ? `/connectorConfig/${DEAD_LETTER_TOPIC}` : '/jobConfig/deadLetters';
  return [...uses, ...readingAndWriting(path, { type: 'topic', system, name: topic })];
}
