import type { Feature, Platform } from '../../platform/feature.ts';
import { pageOf } from '../../platform/listing.ts';
import { Drafts } from './drafts.ts';
import { Previews, type PreviewParts } from './preview.ts';

export { DataflowChecks } from './check.ts';
export { dataflowLoad } from './load.ts';

export function dataflowsFeature(platform: Platform, parts: PreviewParts): Feature {
  const drafts = new Drafts(platform, parts.tasks);
  const previews = new Previews(platform, parts);
  const forgetOrphans = async (): Promise<void> => {
    const now = platform.clock.now();
    await drafts.store.keepOnly(
      (await parts.tasks.set.all()).map(({ id }) => id),
      now,
    );
  };
  return {
    loops: [{ name: 'draft-expiry', everySeconds: 3600, begin: () => forgetOrphans }],
    handlers: {
      'dataflows.preview': ({ body, signal }) => previews.run(body, signal),
      'dataflows.draft': async ({ params }) => drafts.view(await drafts.dataflow(params.name)),
      async 'dataflows.saveDraft'({ params, body, caller }) {
        const task = await drafts.dataflow(params.name);
        await drafts.save(task, body.operators, caller);
        return drafts.view(task);
      },
      'dataflows.discardDraft': async ({ params }) =>
        drafts.store.delete((await drafts.dataflow(params.name)).id),
      'dataflows.publish': async ({ params, body, query, caller }) =>
        drafts.publish(await drafts.dataflow(params.name), { ...body, ...query, caller }),
      async 'dataflows.versions'({ params, query }) {
        const versions = await drafts.versions(await drafts.dataflow(params.name));
        return pageOf(
          versions.map(({ clear, ...version }) => version),
          query,
        );
      },
      async 'dataflows.restore'({ params, body, caller }) {
        const task = await drafts.dataflow(params.name);
        await drafts.restore(task, body.revision, caller);
        return drafts.view(task);
      },
    },
  };
}
