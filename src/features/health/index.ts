export { testConnection } from './connection-test.ts';
export { Health } from './health.ts';
export type { Source } from './store.ts';
