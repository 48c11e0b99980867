import type { JobSpec } from '../../contract/jobs/job.ts';
import type { NewSchema } from '../../contract/schemas/schema.ts';
import type { JarConfig, SqlConfig } from '../../contract/transforms.ts';
import { hasCode, invalidField } from '../../platform/errors.ts';
import { kafkaAccess, registryAccess } from './access.ts';
import { deadLetterTopicOf, groupOf, isSql, secretArguments } from './config.ts';
import { outputSchemas } from './output-schemas.ts';
import { planQuery, requireJar, type Query } from './query.ts';
import type { Program } from './runner.ts';
import type { Site } from './site.ts';

export const DEFAULT_TRANSACTION_SECONDS = 900;
const DEFAULT_CHECKPOINT_SECONDS = 5;

interface Common {
  settings: Record<string, string>;
  reads: string[];
  writes: string[];
}

interface SqlBlueprint extends Common {
  kind: 'sql';
  jar: string | null;
  program: Program;
  state: string[];
  group: string;
  deadLetterTopic: string | null;
  exactlyOnce: boolean;
}

interface JarBlueprint extends Common {
  kind: 'jar';
  jar: string;
  entryClass?: string;
  arguments: string[];
}

/** What is submitted for one spec. It is kept, so that a resume runs the same query whatever has become of the schemas. */
export type Blueprint = SqlBlueprint | JarBlueprint;

export interface Checked {
  blueprint: Blueprint;
  /** Creates its topics and registers its schemas, and gives the blueprint that is ready to run. */
  provide(): Promise<Blueprint>;
}

function runtimeSettings({
  parallelism = 1,
  checkpointSeconds = DEFAULT_CHECKPOINT_SECONDS,
}: JarConfig | SqlConfig): Record<string, string> {
  return {
    'parallelism.default': String(parallelism),
    'execution.checkpointing.interval': `${Math.round(checkpointSeconds * 1000)}ms`,
  };
}

async function checkProgram(site: Site, spec: JobSpec, signal: AbortSignal | undefined): Promise<Checked> {
  const config = spec.connectorConfig as JarConfig;
  const { entryClass, reads = [], writes = [] } = config;
  const [jar, args] = [spec.udfUpload!, (config.arguments ?? []).map(String)];
  await Promise.all([site.checkpointRoot(signal), requireJar(site, jar)]);
  await site.runner
    .plan({ runner: false, jar }, { entryClass, programArgsList: args }, signal)
    .catch(async (error: unknown) => {
      const secrets = secretArguments(spec).map(([, index]) => args[index as number]!);
      throw invalidField(
        '/connectorConfig',
        `The program does not start: ${await site.reasonOf(error, secrets)}`,
      );
    });
  const blueprint: Blueprint = {
    kind: 'jar',
    jar,
    entryClass,
    arguments: args,
    settings: runtimeSettings(config),
    reads,
    writes,
  };
  return { blueprint, provide: () => Promise.resolve(blueprint) };
}

/** The schemas to register, by the part of the record. None without a registry. */
async function checkOutput(site: Site, query: Query): Promise<[part: string, schema: NewSchema][]> {
  const { topic, format, key } = query.program.output;
  if (query.topics.includes(topic)) throw invalidField('/connectorConfig/output/topic', 'is also an input');
  if (query.updates && key.length === 0)
    throw invalidField(
      '/connectorConfig/output/key',
      'is required, since the query updates its rows',
      'Name the columns that it groups by.',
    );
  const schemas = Object.entries(outputSchemas(query.row, format, key));
  if (!(await site.schemas.registries.find(site.system))) {
    if (format === 'json') return [];
    throw invalidField(
      '/connectorConfig/output/format',
      `needs a schema registry, and the system "${site.system}" has none`,
    );
  }
  for (const [part, schema] of schemas) {
    await site.schemas.checkNew(site.system, `${topic}-${part}`, schema).catch((error: unknown) => {
      throw hasCode(error, 'conflict')
        ? invalidField('/connectorConfig/output/topic', error.message, error.hint)
        : error;
    });
  }
  return schemas;
}

async function checkSql(site: Site, spec: JobSpec, signal: AbortSignal | undefined): Promise<Checked> {
  const config = spec.connectorConfig as SqlConfig;
  const { exactlyOnce = true, checkpointSeconds = DEFAULT_CHECKPOINT_SECONDS, output } = config;
  const { transactionTimeoutSeconds = DEFAULT_TRANSACTION_SECONDS } = site.engine.config;
  if (exactlyOnce && checkpointSeconds * 2 > transactionTimeoutSeconds)
    throw invalidField(
      '/connectorConfig/checkpointSeconds',
      `must be at most half of the engine's transaction time-out of ${transactionTimeoutSeconds} s`,
    );
  const { cluster, config: system } = await site.kafka();
  // Each throws for a way of signing in that Flink cannot be given.
  for (const access of [kafkaAccess, registryAccess]) access(system, site.engine.config);

  const query = await planQuery(
    site,
    { connectorConfig: config, udfUpload: spec.udfUpload ?? undefined },
    signal,
  );
  const schemas = await checkOutput(site, query);
  const { program, jar, state, topics: reads, updates, partitions } = query;
  const deadLetterTopic = deadLetterTopicOf(spec);
  const settings = {
    ...query.settings,
    ...runtimeSettings(config),
    'pipeline.object-reuse': 'true',
    'pipeline.max-parallelism': '128',
  };
  const blueprint: SqlBlueprint = {
    kind: 'sql',
    jar,
    program,
    state,
    settings,
    reads,
    writes: [output.topic],
    group: groupOf(spec),
    deadLetterTopic,
    exactlyOnce,
  };

  async function provide(): Promise<Blueprint> {
    const compacted = updates ? { 'cleanup.policy': 'compact' } : undefined;
    const wanted = [
      { topic: output.topic, partitions: output.partitions ?? partitions, settings: compacted },
      ...(deadLetterTopic ? [{ topic: deadLetterTopic, partitions: 1 }] : []),
    ];
    // Asking first spares a user who may write to the topics, and not create them.
    const { topics } = await cluster.metadata(wanted.map(({ topic }) => topic));
    for (const topic of wanted) if (!topics.has(topic.topic)) await cluster.createTopic(topic);
    const ids: Record<string, number> = {};
    for (const [part, schema] of schemas)
      ids[`${part}SchemaId`] = (
        await site.schemas.register(site.system, `${output.topic}-${part}`, schema)
      ).schemaId;
    return { ...blueprint, program: { ...program, output: { ...program.output, ...ids } } };
  }
  return { blueprint, provide };
}

/** Everything that can be known before a transform runs. It changes nothing, and throws `invalid`. */
export function checkTransform(site: Site, spec: JobSpec, signal?: AbortSignal): Promise<Checked> {
  return (isSql(spec) ? checkSql : checkProgram)(site, spec, signal);
}
