import type { KafkaCluster } from '../../adapters/kafka/index.ts';
import { jobKind, type JobSpec } from '../../contract/jobs/job.ts';
import { pipelineKind, type PipelineSpec } from '../../contract/pipelines/pipeline.ts';
import type { SqlConfig } from '../../contract/transforms.ts';
import type { Lookup } from '../resources/index.ts';
import { namesIn } from './sql-text.ts';

/** The topics in a job's SQL that are not there yet, and that a pipeline or another transform is declared to make. */
export async function awaitedTopics(
  spec: JobSpec,
  cluster: () => Promise<KafkaCluster>,
  lookup: Pick<Lookup, 'all'>,
): Promise<string[]> {
  const sqlOf = (job: JobSpec): Partial<SqlConfig> => job.connectorConfig as Partial<SqlConfig>;
  const { sql } = sqlOf(spec);
  if (!sql) return [];
  const [jobs, pipelines] = await Promise.all([
    lookup.all<JobSpec>(jobKind),
    lookup.all<PipelineSpec>(pipelineKind),
  ]);
  const outputs = new Set(
    jobs.filter(({ name }) => name !== spec.name).map((job) => sqlOf(job).output?.topic),
  );
  const promised = namesIn(sql).filter(
    (name) =>
      outputs.has(name) ||
      pipelines.some(({ topicPrefix }) => topicPrefix && name.startsWith(`${topicPrefix}.`)),
  );
  if (promised.length === 0) return [];
  const { topics } = await (await cluster()).metadata(promised);
  return promised.filter((name) => !topics.has(name));
}
