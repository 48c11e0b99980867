import { expect } from 'vitest';
import type { TestHeddle } from '../support/heddle.ts';
import { until } from '../support/until.ts';

/** Takes a pipeline and its transform off the shared worker and Flink, if a test got as far as making them. */
export async function removeStreams(
  { api, db }: TestHeddle,
  { pipeline, job }: { pipeline: string; job: string },
) {
  await api.call('jobs.delete', { params: { name: job } }).catch(() => {});
  await api.call('pipelines.delete', { params: { name: pipeline } }).catch(() => {});
  const names = { name: { $in: [job, pipeline] }, kind: { $in: ['Job', 'Pipeline'] } };
  await until(async () => expect(await db.collection('resources').countDocuments(names)).toBe(0));
}
