import { shortened } from '../output/values.ts';
import type { Listing } from './listing.ts';

export const templateViews: Pick<Listing<'templates.list'>, 'columns'> = {
  columns: {
    NAME: (template) => template.name,
    PARAMETERS: ({ placeholders }) => shortened(placeholders.map(({ name }) => name).join(', ') || null),
    USERS: (template) => template.users,
    REVISION: (template) => (template.builtIn ? 'built in' : template.revision),
    DESCRIPTION: (template) => shortened(template.description),
  },
};
