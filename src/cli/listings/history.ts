import { count, decimal, shortened, status } from '../output/values.ts';
import { listing } from './listing.ts';

export const runListing = listing({
  singular: 'run',
  plural: 'runs',
  aliases: ['history'],
  list: 'history.list',
  get: 'history.get',
  key: 'id',
  defaultLimit: 50,
  columns: {
    ID: (run) => run.id,
    NAME: (run) => run.taskName,
    STATUS: (run) => status(run.status),
    STARTED: (run) => run.startDate,
    ENDED: (run) => run.endDate,
    ROWS: (run) => count(run.rows, run.exact),
    BAD: (run) => count(run.rowsBad, run.exact),
    'ROWS/S': (run) => decimal(run.throughput),
    REASON: (run) => shortened(run.error ?? run.endReason),
  },
});
