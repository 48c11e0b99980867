export type { Protocol, Row } from './protocol.ts';
export { Session } from './session.ts';
