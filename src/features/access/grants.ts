import { grantKind, roles, type Grant, type GrantSpec } from '../../contract/access.ts';
import { invalidField } from '../../platform/errors.ts';
import type { KindRules } from '../resources/index.ts';

export const grantRules: KindRules<GrantSpec, Grant> = {
  kind: grantKind,
  destinations: () => null,
  async check({ namespace, users = [], groups = [] }) {
    if (namespace)
      throw invalidField('/namespace', 'is not for a grant', 'Say where it holds in `namespaces`.');
    if (users.length + groups.length === 0) throw invalidField('/users', 'or groups must name someone');
  },
  list: {
    searched: ({ role, namespaces, users = [], groups = [] }) => [role, ...namespaces, ...users, ...groups],
    sortValues: { role: ({ role }: Grant) => roles.indexOf(role) },
  },
};
