import type { TObject } from 'typebox';
import { isChange, type Operation } from '../../contract/operation.ts';
import { operations, type OperationId } from '../../contract/operations.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Interceptor, Visit } from '../../platform/http/handlers.ts';
import { CONNECT_API, connectOperation } from './scopes/connect-api.ts';

/** Access can always be taken away. */
const REVOCATIONS = new Set<OperationId | undefined>([
  'session.end',
  'tokens.revoke',
  'issued-tokens.revoke',
  'users.forget',
]);

/** Bad input is no dry run. That of an operation without dry runs is not even read. */
async function isDryRun(visit: Visit, operation: Operation): Promise<boolean> {
  const schemas = [operation.query, operation.body] as (Partial<TObject> | undefined)[];
  if (!schemas.some((schema) => schema?.properties?.dryRun)) return false;
  const input = await visit.input().catch(() => undefined);
  return (input?.query.dryRun ?? (input?.body as { dryRun?: boolean } | undefined)?.dryRun) === true;
}

async function changes(visit: Visit): Promise<boolean> {
  if (visit.id) return isChange(operations[visit.id]) && !(await isDryRun(visit, operations[visit.id]));
  return visit.route === CONNECT_API ? connectOperation(visit).changes : visit.method !== 'GET';
}

/** Holds for admins too. */
export const refuseChanges: Interceptor = async (visit, next) => {
  if (visit.isPublic || REVOCATIONS.has(visit.id) || !(await changes(visit))) return next();
  throw new HeddleError('forbidden', 'This server is read-only.', {
    hint: 'Make the change on another server, or start this one without HEDDLE_READ_ONLY.',
  });
};
