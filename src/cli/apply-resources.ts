import { ApiError, type HeddleClient } from '../client/index.ts';
import type { ApplyAction, ApplyRequest } from '../contract/apply.ts';
import { CliError, toFailure } from './failure.ts';
import type { FileResource } from './files/index.ts';

/** Sends the resources in one request. What the server refuses is named by file, line and key. */
export async function applyResources(
  client: HeddleClient,
  resources: readonly FileResource[],
  options: Omit<ApplyRequest, 'resources'> = {},
): Promise<ApplyAction[]> {
  const body = { ...options, resources: resources.map(({ document }) => document) };
  try {
    return (await client.call('resources.apply', { body })).items;
  } catch (error) {
    if (!(error instanceof ApiError) || !error.problem.errors) throw error;
    const details = error.problem.errors.map(({ path, message }) => {
      const [, index, pointer = ''] = /^\/resources\/(\d+)(.*)$/s.exec(path) ?? [];
      return `${resources[Number(index)]?.locate(pointer) ?? path}: ${message}`;
    });
    const { kind, hint } = toFailure(error);
    throw new CliError(kind, 'The input was refused.', { details, hint });
  }
}
