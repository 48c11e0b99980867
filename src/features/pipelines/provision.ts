import { pipelineDefaults } from '../../contract/pipelines/pipeline.ts';
import type { PipelineChecks } from '../pipeline-checks/index.ts';
import type { Systems } from '../systems/index.ts';
import { deadLetterTopicOf, keyOf, serviceTopics, slotOf, topicOf, type Route } from './layout.ts';
import { trackedAs, withRoutes } from './plan.ts';
import { expand, expandAgain } from './preflight.ts';
import { createSlot, publish } from './publication.ts';
import type { Setting } from './setting.ts';
import type { PipelineState } from './store.ts';
import { createTargets } from './target-tables.ts';
import { keepTopics } from './topics.ts';

const MAX_WARNINGS = 100;

/** Finds the pipeline's tables, and makes what their jobs will need. Every step can be repeated. */
export async function provision(
  setting: Setting,
  state: PipelineState,
  { systems, checks }: { systems: Systems; checks: PipelineChecks },
  signal: AbortSignal,
): Promise<Partial<PipelineState> & { removed: Route[] }> {
  const { pipeline, source } = setting;
  const { masked: spec, revision } = pipeline;
  const { mode, retentionDays } = { ...pipelineDefaults, ...spec };
  const slot = source.type === 'postgres' ? slotOf(pipeline) : null;
  const draft = { ...setting, spec, known: state.tables, slot, checks };
  const { routes, warnings, catalog } = await (state.revision === revision ? expandAgain : expand)(
    draft,
    signal,
  );

  const find = trackedAs(state.tables);
  const topics = routes.map((route) => topicOf(pipeline, route.source));
  const { heartbeat, schemaHistory } = serviceTopics(pipeline);
  const kafka = await systems.kafka(setting.kafka.name);
  await keepTopics(kafka, [...topics, heartbeat], retentionDays);
  await createTargets(
    setting,
    routes.filter((route) => !find(route)),
    catalog,
    signal,
  );
  if (slot) {
    await publish(
      source,
      slot,
      routes.map((route) => route.source),
      signal,
    );
    // A slot that someone has dropped is not made again: a new one would skip changes without a word.
    if (!state.positioned) await createSlot(source, slot, signal);
  } else await keepTopics(kafka, [schemaHistory], null);

  const kept = new Set(routes.map((route) => keyOf(route.source)));
  const removed = state.tables.filter((table) => !kept.has(keyOf(table.source)));
  const stale = removed.flatMap((table) => [
    topicOf(pipeline, table.source),
    deadLetterTopicOf(pipeline, table.source),
  ]);
  const inUse = new Set([...topics, ...routes.map((route) => deadLetterTopicOf(pipeline, route.source))]);
  return {
    revision,
    tables: withRoutes(state.tables, routes, mode === 'copy-and-follow'),
    positioned: state.positioned || slot !== null,
    staleTopics: [...state.staleTopics, ...stale].filter((topic) => !inUse.has(topic)),
    warnings: warnings.slice(0, MAX_WARNINGS),
    removed,
  };
}
