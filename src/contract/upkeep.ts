import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Shape, Text, Time } from './fields.ts';
import { operationGroup } from './operation.ts';

const PendingChange = Shape({
  kind: Text('The kind of resource, such as Job.'),
  name: Text('The resource.'),
  action: Text('What Heddle would do, in a word or two.'),
  detail: Text('Why, or what exactly.'),
  risk: Nullable(Text('What can go wrong because the backup is older than the outside.')),
});
export type PendingChange = Static<typeof PendingChange>;

const holdFields = {
  backupDate: Time('When the backup was begun. Heddle knows nothing of what happened after it.'),
  restoreDate: Time('When it was restored.'),
};

export const Hold = Shape(holdFields, 'The restore that everything that changes the outside is waiting on.');
export type Hold = Static<typeof Hold>;

const HoldReview = Shape({
  id: Text('Names this restore, for its release.'),
  ...holdFields,
  live: Flag('Whether servers were running during the backup, which is then not of one moment.'),
  changes: Items(PendingChange, 'What would happen on release, judged from the engines as they are now.'),
  loops: Items(
    Shape({
      name: Text('The loop.'),
      keys: Items(Text('Such as a landing zone or an alert channel.'), 'What it works on.'),
      listed: Flag('Whether `changes` covers it.'),
    }),
    'The background work that is waiting.',
  ),
});
export type HoldReview = Static<typeof HoldReview>;

const KeyStatus = Shape({
  state: Choice(
    ['settled', 'waiting', 'resealing'],
    '`settled`: no other key is needed. `waiting`: not every process has been given the new key. `resealing`: old values are being sealed anew.',
  ),
  key: Text('The id of the key that secrets are sealed with now. It does not give the key away.'),
  processes: Items(
    Shape({
      name: Text('Its HEDDLE_RUNNER_NAME and process id.'),
      key: Text('The id of its HEDDLE_SECRET_KEY.'),
    }),
    'The servers and runners that are using the database.',
  ),
});
export type KeyStatus = Static<typeof KeyStatus>;

export const upkeepOperations = operationGroup('upkeep', {
  hold: {
    method: 'GET',
    path: '/hold',
    summary: 'List what Heddle would change once a restored database is released',
    description: 'It asks each engine, and changes nothing there. 404 if nothing is on hold.',
    permission: 'admin',
    response: HoldReview,
  },
  release: {
    method: 'POST',
    path: '/hold/release',
    summary: 'Let reconcilers, schedules and runners go on after a restore',
    permission: 'admin',
    body: Shape({ id: Text('The `id` of the list that was reviewed.', { maxLength: 100 }) }),
  },
  secretKey: {
    method: 'GET',
    path: '/secret-key',
    summary: 'Say how far a change of the secret key has got',
    permission: 'admin',
    response: KeyStatus,
  },
});
