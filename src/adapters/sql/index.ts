export type { Protocol } from './protocol.ts';
export { Session } from './session.ts';
