export { ConnectEngine } from './connect-engine.ts';
export { Connect, type Site } from './connect.ts';
