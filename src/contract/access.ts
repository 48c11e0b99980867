import type { Static } from 'typebox';
import { Choice, Flag, Items, Optional, Shape, Text } from './fields.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from './resource.ts';

/** In a grant: every namespace, and what has none. */
export const EVERYTHING = '*';

/** Each may do what those before it may. */
export const roles = ['viewer', 'operator', 'editor', 'admin'] as const;
const Role = Choice(
  roles,
  'A viewer reads specs and figures, an operator also starts and stops, an editor also writes, and an admin also grants.',
);
export type Role = Static<typeof Role>;

const Records = Flag('Allows reading records, dead letters, bad rows and previews. An admin always may.');
const list = { maxItems: 1000, uniqueItems: true };
const name = { minLength: 1, maxLength: 400 };

const ownFields = {
  role: Role,
  records: Optional(Records),
  namespaces: Items(
    Text('A namespace with those below it: `sales` covers `sales.eu`. `*` is everything.', {
      pattern: '^(\\*|[^*]*[^*.])$',
      maxLength: 249,
    }),
    'Where it holds.',
    { ...list, minItems: 1 },
  ),
  users: Optional(Items(Text("A user's name, or `service:<name>`.", name), 'The users that have it.', list)),
  groups: Optional(Items(Text('A group of the identity provider.', name), 'The groups that have it.', list)),
};

const GrantSpec = Shape({ ...commonSpecFields, ...ownFields });
export type GrantSpec = Static<typeof GrantSpec>;

const Grant = Shape({ ...commonViewFields, ...ownFields });
export type Grant = Static<typeof Grant>;

export const grantKind = {
  kind: 'Grant',
  collection: 'grants',
  noun: 'grant',
  spec: GrantSpec,
  view: Grant,
  filters: {},
  sortable: ['name', 'role', 'updateDate'],
  permission: 'admin',
} as const;

const Right = Shape({
  namespace: Text('Where it holds; `*` for everything.'),
  role: Role,
  records: Records,
});
export type Right = Static<typeof Right>;

export const Holder = Shape({
  type: Choice(['user', 'group'], 'What the name is of.'),
  name: Text('The user or group.'),
  role: Role,
  records: Records,
});
export type Holder = Static<typeof Holder>;

const OwnAccess = Shape({
  name: Text('Who is asking.'),
  groups: Items(Text('A group.'), "The caller's groups at the identity provider."),
  enforced: Flag('False while sign-in is off: then everyone may do everything, whatever the grants say.'),
  readOnly: Flag('Whether this server refuses every change.'),
  rights: Items(Right, 'What the grants add up to, for each namespace that one of them names.'),
});
export type OwnAccess = Static<typeof OwnAccess>;

export const accessOperations = {
  ...resourceOperations(grantKind),
  ...operationGroup('access', {
    own: {
      method: 'GET',
      path: '/access',
      summary: 'Say what the caller may do',
      permission: 'signed-in',
      response: OwnAccess,
    },
  }),
};
