import { same } from '../../platform/same.ts';
import { dropSlot, isDatabase } from '../databases/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Systems } from '../systems/index.ts';
import { endOf } from './access-config.ts';
import { slotOf, topicPrefixOf, type PipelineResource } from './layout.ts';
import { jobsOf } from './owned-jobs.ts';
import type { PipelineSet } from './rules.ts';
import type { PipelineStore, StoredState } from './store.ts';
import { deleteTopics } from './topics.ts';

/** The tombstone goes last, so a crash at any point leaves the rest to the next pass. The target tables stay. */
export async function remove(
  { jobs, systems, store, set }: { jobs: Jobs; systems: Systems; store: PipelineStore; set: PipelineSet },
  pipeline: PipelineResource,
  state: StoredState | undefined,
  signal: AbortSignal,
): Promise<void> {
  const owned = jobsOf(pipeline, await jobs.set.all({ tombstones: true }));
  for (const job of owned) if (!job.deleted) await jobs.set.discard(job);
  if (owned.length > 0) return;
  if (state) {
    const last = store.sourceOf(state);
    const current = (await systems.set.find(last.name))?.spec;
    // The system may have a newer password.
    const source = current && isDatabase(current) && same(endOf(current), endOf(last)) ? current : last;
    const kafka = await systems.clusters.find(state.kafkaSystem);
    const slot = slotOf(pipeline);
    const outcomes = await Promise.allSettled([
      dropSlot(source, { slot, publication: slot }, signal),
      kafka &&
        deleteTopics(systems.clusterOf(kafka), (name) => name.startsWith(`${topicPrefixOf(pipeline)}.`)),
    ]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    await store.delete(pipeline.id);
  }
  await set.purge(pipeline.id);
}
