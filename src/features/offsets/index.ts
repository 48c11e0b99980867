export type { OffsetKeeper } from './keeper.ts';
export { Offsets } from './offsets.ts';
export { sinkPosition, type OffsetChange } from './preview.ts';
