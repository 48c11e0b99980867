export { RegistryClient } from './client.ts';
export type * from './types.ts';
