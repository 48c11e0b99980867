import { same } from '../../platform/same.ts';
import { dropSlot, isDatabase } from '../databases/index.ts';
import type { Jobs } from '../jobs/index.ts';
import type { Systems } from '../systems/index.ts';
import { endOf } from './access-config.ts';
import { ownNameOf, serviceTopics, slotOf, syncedTables, type PipelineResource } from './layout.ts';
import { jobsOf } from './owned-jobs.ts';
import type { PipelineSet } from './rules.ts';
import type { PipelineStore, StoredState } from './store.ts';
import { deleteTopics } from './topics.ts';

/** Others may have made topics under a prefix that a user chose. */
function isItsOwn(
  pipeline: PipelineResource,
  { tables, staleTopics }: StoredState,
): (topic: string) => boolean {
  const known = new Set([
    ...syncedTables(pipeline, tables, {}).flatMap(({ topic, deadLetterTopic }) => [topic, deadLetterTopic]),
    ...Object.values(serviceTopics(pipeline)),
    ...staleTopics,
  ]);
  return (topic) => known.has(topic) || topic.startsWith(`${ownNameOf(pipeline)}.`);
}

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
      kafka && deleteTopics(systems.clusterOf(kafka), isItsOwn(pipeline, state)),
    ]);
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
    await store.delete(pipeline.id);
  }
  await set.purge(pipeline.id);
}
