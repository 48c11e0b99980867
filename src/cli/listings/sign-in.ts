import type { Token } from '../../contract/sign-in.ts';
import { changedKeys, changeLines } from '../output/changes.ts';
import { fields } from '../output/fields.ts';
import type { Columns } from '../output/table.ts';
import { inline, shortened, status } from '../output/values.ts';
import { listing } from './listing.ts';

const tokenColumns: Columns<Token> = {
  ID: (token) => token.id,
  NAME: (token) => token.name,
  OWNER: (token) => token.owner,
  STATE: (token) => status(token.state),
  EXPIRES: (token) => token.expireDate,
  'LAST-USED': (token) => token.lastUseDate,
};

export const signInListings = [
  listing({ singular: 'token', plural: 'tokens', list: 'tokens.list', key: 'id', columns: tokenColumns }),
  listing({
    singular: 'issued-token',
    plural: 'issued-tokens',
    list: 'issued-tokens.list',
    key: 'id',
    columns: tokenColumns,
  }),
  listing({
    singular: 'user',
    plural: 'users',
    list: 'users.list',
    key: 'name',
    columns: {
      NAME: (user) => user.name,
      'SIGNED-IN': (user) => user.signInDate,
      GROUPS: (user) => inline(user.groups),
    },
  }),
  listing({
    singular: 'audit-entry',
    plural: 'audit-entries',
    aliases: ['audit'],
    list: 'audit.list',
    get: 'audit.get',
    key: 'id',
    defaultLimit: 50,
    columns: {
      ID: (entry) => entry.id,
      DATE: (entry) => entry.date,
      BY: (entry) => entry.by,
      ACTION: (entry) => entry.action,
      NAME: (entry) => entry.name,
      OUTCOME: ({ outcome, count }) => (count > 1 ? `${outcome} (${count} times)` : status(outcome)),
      DETAIL: ({ effect, changes, reason, code }) =>
        shortened(effect === 'update' ? changedKeys(changes) : (effect ?? reason ?? code)),
    },
    describe: ({ changes, ...entry }) => [...fields(entry), ...changeLines(changes)],
  }),
];
