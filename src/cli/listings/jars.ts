import { count } from '../output/values.ts';
import { listing } from './listing.ts';

export const jarListing = listing({
  singular: 'jar',
  plural: 'jars',
  list: 'jars.list',
  get: 'jars.get',
  key: 'id',
  columns: {
    ID: (jar) => jar.id,
    NAME: (jar) => jar.name,
    BYTES: (jar) => count(jar.bytes),
    UPLOADED: (jar) => jar.createDate,
    JOBS: (jar) => jar.jobs.join(', '),
  },
});
