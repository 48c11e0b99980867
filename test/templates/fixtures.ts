import type { ApplyRequest, Document } from '../../src/contract/apply.ts';
import type { TemplateSpec } from '../../src/contract/templates.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';

/** Short ways to call one server. Its fields are read only when a test runs. */
export function templateCalls(heddle: TestHeddle) {
  return {
    async template(spec: Omit<TemplateSpec, 'name'>) {
      return (await heddle.api.call('templates.create', { body: { name: unique('template'), ...spec } }))
        .name;
    },
    async apply(resources: Document[], options: Omit<ApplyRequest, 'resources'> = {}) {
      return (await heddle.api.call('resources.apply', { body: { resources, ...options } })).items;
    },
    async exported(query: { name?: string; set?: string } = {}) {
      return (await heddle.api.call('resources.export', { query })).items;
    },
  };
}

/** The fields of a system that nothing connects to. */
export const database = (config: Record<string, unknown> = {}) => ({
  type: 'postgres',
  config: { host: '127.0.0.1', database: '##database##', user: 'etl', ...config },
});
