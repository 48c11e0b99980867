import type { Static } from 'typebox';
import { Choice, Flag, Items, Shape, Text } from './fields.ts';

const Identity = Shape({
  name: Text('What revisions, history and the audit trail call the caller.'),
  groups: Items(Text('A group.'), "The caller's groups at the identity provider."),
  via: Choice(['none', 'admin-token', 'session', 'token'], 'How the caller signed in.'),
  admin: Flag('Whether everything is allowed without a grant: for the admin token, or with sign-in off.'),
});
export type Identity = Static<typeof Identity>;

export const signInOperations = {};
