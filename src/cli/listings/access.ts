import { shortened } from '../output/values.ts';
import type { Listing } from './listing.ts';

export const grantViews: Pick<Listing<'grants.list', 'grants.get'>, 'columns'> = {
  columns: {
    NAME: (grant) => grant.name,
    ROLE: (grant) => grant.role,
    RECORDS: ({ role, records }) => (records || role === 'admin' ? 'yes' : 'no'),
    NAMESPACES: (grant) => shortened(grant.namespaces.join(', ')),
    USERS: ({ users = [] }) => shortened(users.join(', ') || null),
    GROUPS: ({ groups = [] }) => shortened(groups.join(', ') || null),
  },
};
