import type { PipelineJob } from '../../contract/pipelines/pipeline.ts';
import { connectorOf, type JobResource } from '../jobs/index.ts';
import { jobIdentity, type PipelineResource } from './layout.ts';

/** By connector, since a deleted pipeline may have had the same name. */
export function jobsOf(pipeline: PipelineResource, all: JobResource[]): JobResource[] {
  const { connector: start } = jobIdentity(pipeline, '');
  return all.filter(
    ({ masked, common }) => common.ownedBy?.name === pipeline.name && connectorOf(masked).startsWith(start),
  );
}

export function roleOf(pipeline: PipelineResource, job: { name: string }): PipelineJob['role'] {
  return job.name.slice(jobIdentity(pipeline, '').name.length).split('-')[0] as PipelineJob['role'];
}
