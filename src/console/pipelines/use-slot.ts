import type { JobSlot } from '../../contract/jobs/job.ts';
import type { Pipeline } from '../../contract/pipelines/pipeline.ts';
import { useApi } from '../shared/api.ts';

/** The replication slot of the job that follows the source's log. */
export function useSlot({ jobs, slot }: Pipeline): JobSlot | null {
  const name = jobs.find(({ role }) => role === 'source')?.name ?? '';
  return (
    useApi('jobs.get', { params: { name } }, { enabled: slot !== null && name !== '' }).data?.slot ?? null
  );
}
