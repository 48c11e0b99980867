export { onlyAppends } from './consistency.ts';
export type { GroupResource } from './groups.ts';
export { waitsFor } from './links.ts';
export {
  endsOf,
  isTarget,
  pathFreezer,
  refuseFileTokens,
  unknownTokens,
  withPaths,
  type FrozenPath,
} from './paths.ts';
export { runtimeOf, withFormats, type ResolvedTask } from './resolve.ts';
export { matchesFilter, type TaskResource } from './rules.ts';
export { Tasks } from './tasks.ts';
