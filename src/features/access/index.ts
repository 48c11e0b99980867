export { accessFeatures } from './access.ts';
export type { AccessParts } from './parts.ts';
