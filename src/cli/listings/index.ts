import { alertListing, silenceListing } from './alerts.ts';
import { runListing } from './history.ts';
import { jarListing } from './jars.ts';
import { groupListing, namespaceListing, subjectListing, topicListing } from './kafka.ts';
import { resourceListings } from './resources.ts';

/** Every type that `get` and `describe` know. */
export const listings = [
  ...resourceListings,
  runListing,
  jarListing,
  topicListing,
  namespaceListing,
  groupListing,
  subjectListing,
  alertListing,
  silenceListing,
];
