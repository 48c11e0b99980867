import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Time, Whole } from './fields.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';

/** Where a browser signs in with the identity provider: `/login?to=<page>`, then `/callback`. */
export const AUTH_BASE = '/auth';
/** The console's query parameter that holds the error code of a sign-in that failed. */
export const SIGN_IN_ERROR = 'signInError';

export const SERVICE_PREFIX = 'service:';
export const DEFAULT_TOKEN_DAYS = 90;

export const Via = Choice(['none', 'admin-token', 'session', 'token'], 'How the caller signed in.');
const Groups = Items(Text('A group.'), 'The groups at the identity provider, as of the last sign-in.');

const tokenFields = {
  id: Text('The id of the token.'),
  name: Text('What it is for.', { format: 'resource-name', maxLength: 100 }),
  expireDate: Time('When it stops working.'),
};

const Identity = Shape({
  name: Text('What revisions, history and the audit trail call the caller.'),
  groups: Groups,
  via: Via,
  admin: Flag('Whether everything is allowed without a grant: for the admin token, or with sign-in off.'),
  token: Optional(Shape(tokenFields, 'The API token that was sent.')),
});
export type Identity = Static<typeof Identity>;

const TokenState = Choice(['ACTIVE', 'EXPIRED', 'REVOKED'], 'Whether it works.');

const Token = Shape({
  ...tokenFields,
  owner: Text('Whom it acts as: a user, or `service:<name>`.'),
  state: TokenState,
  createDate: Time('When it was made.'),
  createdBy: Text('Who made it.'),
  lastUseDate: Nullable(Time('When it was last used, to the minute.')),
});
export type Token = Static<typeof Token>;

const IssuedToken = Shape({
  ...Token.properties,
  token: Text('The text to send. It is not stored, and is shown only this once.'),
});
export type IssuedToken = Static<typeof IssuedToken>;

export const NewToken = Shape({
  name: tokenFields.name,
  days: Optional(Whole('How many days it works.', { minimum: 1, maximum: 366, default: DEFAULT_TOKEN_DAYS })),
});
export type NewToken = Static<typeof NewToken>;

const TokenQuery = Shape({
  ...listQuery(['createDate', 'expireDate', 'lastUseDate', 'name', 'owner']),
  state: Optional(TokenState),
});
export type TokenQuery = Static<typeof TokenQuery>;

const User = Shape({
  name: Text('The value of the name claim.'),
  groups: Groups,
  signInDate: Time('When the user last signed in.'),
});
export type User = Static<typeof User>;

const MADE_BY_TOKEN =
  'One that is made with another token expires no later than that, and is revoked with it.';

export const signInOperations = {
  ...operationGroup('session', {
    get: {
      method: 'GET',
      path: '/session',
      summary: 'Say who is asking',
      permission: 'signed-in',
      response: Identity,
    },
    end: {
      method: 'DELETE',
      path: '/session',
      summary: "Sign out of the browser's session",
      permission: 'signed-in',
    },
  }),
  ...operationGroup('tokens', {
    list: {
      method: 'GET',
      path: '/tokens',
      summary: 'List the API tokens that you made',
      permission: 'signed-in',
      query: TokenQuery,
      response: PageOf(Token),
    },
    create: {
      method: 'POST',
      path: '/tokens',
      summary: 'Make an API token that acts as you',
      description: `It may do what you may do at the time of each request. ${MADE_BY_TOKEN}`,
      permission: 'signed-in',
      body: NewToken,
      response: IssuedToken,
      status: 201,
    },
    revoke: {
      method: 'DELETE',
      path: '/tokens/{id}',
      summary: 'Revoke an API token that you made',
      permission: 'signed-in',
    },
  }),
  ...operationGroup('issued-tokens', {
    list: {
      method: 'GET',
      path: '/issued-tokens',
      summary: "List everyone's API tokens",
      permission: 'admin',
      query: TokenQuery,
      response: PageOf(Token),
    },
    create: {
      method: 'POST',
      path: '/issued-tokens',
      summary: 'Make an API token for a service',
      description: `It may do what is granted to the user \`service:<name>\`. ${MADE_BY_TOKEN}`,
      permission: 'admin',
      body: Shape({
        ...NewToken.properties,
        service: Text('The name of the service.', { format: 'resource-name', maxLength: 100 }),
      }),
      response: IssuedToken,
      status: 201,
    },
    revoke: {
      method: 'DELETE',
      path: '/issued-tokens/{id}',
      summary: "Revoke anyone's API token",
      permission: 'admin',
    },
  }),
  ...operationGroup('users', {
    list: {
      method: 'GET',
      path: '/users',
      summary: 'List the users who have signed in',
      permission: 'admin',
      query: Shape(listQuery(['name', 'signInDate'])),
      response: PageOf(User),
    },
    forget: {
      method: 'DELETE',
      path: '/users/{name}',
      summary: "End a user's sessions and revoke their tokens",
      description:
        'Their grants stay, and they can sign in again for as long as the identity provider lets them.',
      permission: 'admin',
    },
  }),
};
