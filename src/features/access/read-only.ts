import type { TObject } from 'typebox';
import { isChange, type Operation } from '../../contract/operation.ts';
import { operations } from '../../contract/operations.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Interceptor, Visit } from '../../platform/http/handlers.ts';
import { connectOperation } from './scopes/connect-api.ts';

/** The input has passed its schema, so `dryRun` is there only if the operation honours it. */
async function changes(visit: Visit): Promise<boolean> {
  if (visit.id === undefined)
    return visit.route === '/connect' ? connectOperation(visit).changes : visit.method !== 'GET';
  const operation: Operation = operations[visit.id];
  if (!isChange(operation)) return false;
  const takesDryRun = [operation.query, operation.body].some(
    (schema) => 'dryRun' in ((schema as TObject | undefined)?.properties ?? {}),
  );
  if (!takesDryRun) return true;
  const { query, body } = await visit.input();
  return !(query.dryRun ?? (body as { dryRun?: boolean } | undefined)?.dryRun);
}

/** Holds for admins too. Signing in and out is no change. */
export const refuseChanges: Interceptor = async (visit, next) => {
  if (visit.isPublic || !(await changes(visit))) return next();
  throw new HeddleError('forbidden', 'This server is read-only.', {
    hint: 'Make the change on another server, or start this one without HEDDLE_READ_ONLY.',
  });
};
