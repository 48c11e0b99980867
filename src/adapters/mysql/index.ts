export { mysqlProtocol } from './wire.ts';
