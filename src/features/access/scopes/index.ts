import type { OperationId } from '../../../contract/operations.ts';
import type { AccessParts } from '../parts.ts';
import { alertScopes } from './alerts.ts';
import { batchScopes } from './batch.ts';
import { jobScopes } from './jobs.ts';
import { kafkaScopes } from './kafka.ts';
import { pipelineScopes } from './pipelines.ts';
import { resourceScopes } from './resources.ts';
import { anywhere, type Scope, type Scopes } from './scope.ts';

/** An operation that has no scope here needs its permission on everything. */
export function allScopes(parts: AccessParts): Partial<Record<OperationId, Scope>> {
  const scopes: Scopes = {
    // Their handlers leave out what the caller may not see.
    'overview.get': anywhere,
    'lineage.get': anywhere,
    'lineage.nodes': anywhere,
    'tableMappings.list': anywhere,
    ...resourceScopes(parts.resources),
    ...jobScopes(parts),
    ...pipelineScopes(parts),
    ...batchScopes(parts),
    ...kafkaScopes(parts),
    ...alertScopes(parts),
  };
  return scopes as Partial<Record<OperationId, Scope>>;
}
