export { ClientCache } from './client-cache.ts';
export { diffSpecs } from './diff.ts';
export { hostsOf } from './embedded-secrets.ts';
export type { Findings, KindRules, Resource, WriteContext } from './kind-rules.ts';
export { matchesLabels } from './labels.ts';
export type { Path } from './leaves.ts';
export type { ResourceSet } from './resource-set.ts';
export { Resources } from './resources.ts';
export { maskSecrets, restoreSecrets, scrub, scrubAll, secretsOf } from './secrets.ts';
