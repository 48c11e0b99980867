import { operations } from '../contract/operations.ts';
import type { Operation } from '../contract/operation.ts';
import { HeddleError } from '../platform/errors.ts';
import type { Feature, Platform } from '../platform/feature.ts';

export function wireAccess(_platform: Platform, _parts: object): { features: Feature[] } {
  const intercept: Feature['intercept'] = async ({ id, isPublic, identity }, next) => {
    if (isPublic || identity.admin || (id && (operations[id] as Operation).permission === 'signed-in'))
      return next();
    throw new HeddleError('forbidden', 'Only an admin may do this.');
  };
  return { features: [{ intercept }] };
}
