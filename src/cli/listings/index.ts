import { alertListing, silenceListing } from './alerts.ts';
import { instanceListing, runnerListing, windowListing } from './batch.ts';
import { runListing } from './history.ts';
import { jarListing } from './jars.ts';
import { fieldListing, groupListing, namespaceListing, subjectListing, topicListing } from './kafka.ts';
import { assetListing } from './landing.ts';
import { resourceListings } from './resources.ts';
import { signInListings } from './sign-in.ts';

/** Every type that `get` and `describe` know. */
export const listings = [
  ...resourceListings,
  runListing,
  instanceListing,
  assetListing,
  runnerListing,
  windowListing,
  jarListing,
  topicListing,
  namespaceListing,
  groupListing,
  subjectListing,
  fieldListing,
  alertListing,
  silenceListing,
  ...signInListings,
];
