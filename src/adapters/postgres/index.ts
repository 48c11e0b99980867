export { refusesTransactions } from './errors.ts';
export { postgresProtocol } from './wire.ts';
