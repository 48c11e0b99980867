import { unescape } from 'node:querystring';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import type { RestConfig } from '../../contract/batch/ends/rest.ts';
import { testConnection } from '../health/index.ts';
import type { SystemDriver } from '../loads/index.ts';
import { Api } from './api.ts';
import { Refusal } from './refusal.ts';
import { checkSource } from './request.ts';
import { readPages } from './source.ts';
import { appended, below, shown } from './urls.ts';

const TEST_TIMEOUT_MS = 10_000;

async function probe(config: RestConfig, signal: AbortSignal): Promise<string> {
  const url = below(config.url, config.testUrl ?? '', '/config/testUrl');
  const api = new Api(config, { retries: 0, timeoutMs: TEST_TIMEOUT_MS, signal });
  try {
    return await api.fetch({ method: 'GET', url, headers: {} }, async ({ status, data }) => {
      data.destroy();
      return `${shown(url)} answers ${status}.`;
    });
  } catch (error) {
    // Few APIs serve anything at their base.
    if (config.testUrl !== undefined || !(error instanceof Refusal) || ![404, 405].includes(error.status))
      throw error;
    return `${shown(url)} answers ${error.status}, which says nothing of the credentials. Give testUrl to try them.`;
  }
}

export const restDriver: SystemDriver<'rest'> = {
  test: ({ config }, signal) => testConnection({ api: () => probe(config, signal) }),
  dataset: ({ name, config }, end) => {
    const { origin, pathname } = appended(config.url, (end as TaskSource).url ?? '');
    return { namespace: origin, name: unescape(pathname.slice(1)), system: name };
  },
  check: (end) => checkSource(end as TaskSource),
  source: (end, opening) => ({
    gives: 'files',
    read: (bounds) => readPages(end, opening, bounds),
    close: async () => {},
  }),
};
