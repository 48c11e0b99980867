import { engineKind } from '../../../contract/engines.ts';
import { pipelineKind, type PipelineSpec } from '../../../contract/pipelines/pipeline.ts';
import { DEFAULT_NAME } from '../../../contract/systems.ts';
import type { AccessParts } from '../parts.ts';
import { pipelineUses, requireUses } from '../reach/index.ts';
import { after, type Scopes } from './scope.ts';

export function pipelineScopes({ resources: { lookup }, catalog }: AccessParts): Scopes {
  return {
    // The checks connect to both databases. A spec that is still to be rendered is refused by the handler.
    'pipelines.checkSpec': after(async ({ permit, body }) => {
      if (body.template) return;
      const spec = body as PipelineSpec;
      const stored = body.name === undefined ? undefined : await lookup.shown(pipelineKind, body.name);
      if (stored) permit.requireOn('edit', pipelineKind, stored, '/name');
      const engine = await lookup.shown(engineKind, spec.engine ?? DEFAULT_NAME);
      if (engine) permit.requireUse(engineKind, engine, '/engine');
      await requireUses(permit, pipelineUses(spec), catalog, lookup);
    }),
  };
}
