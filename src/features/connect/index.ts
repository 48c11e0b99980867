export { ConnectEngine } from './connect-engine.ts';
export { Connect, type Site } from './connect.ts';
export { isReferring, WITHHELD, type Plugins } from './plugins.ts';
export { connectOffsets } from './offset-keeper.ts';
export { Manifests } from './manifests.ts';
