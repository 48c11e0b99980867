import { pipelineKind } from '../../contract/pipelines/pipeline.ts';
import type { PendingChange } from '../../contract/upkeep.ts';
import type { PipelineResource } from './layout.ts';
import { isCopyDue } from './plan.ts';
import type { PipelineState } from './store.ts';

/** What the reconciler would do for a pipeline, as far as stored state tells. */
export function pendingOf(pipeline: PipelineResource, state: PipelineState | undefined): PendingChange[] {
  const change = (action: string, detail: string, risk: string | null): PendingChange[] => [
    { kind: pipelineKind.kind, name: pipeline.name, action, detail, risk },
  ];
  if (pipeline.deleted) return change('remove', 'Its jobs, topics and slot are deleted.', null);
  const risk = 'Tables that were added after the backup are no longer synced.';
  if (state?.revision !== pipeline.revision)
    return change(
      'set up',
      'Its topics, target tables, publication and slot are made to match its spec.',
      risk,
    );
  const due = state.tables.filter(isCopyDue).length;
  return due > 0 ? change('copy', `The source is stopped while tables are copied: ${due}.`, null) : [];
}
