import { fields, rows } from '../output/fields.ts';
import { serialise } from '../output/serialise.ts';
import { linesOf, section } from '../output/text.ts';
import { shortened } from '../output/values.ts';
import { allPages, type Listing } from './listing.ts';

export const templateViews: Pick<Listing<'templates.list', 'templates.get'>, 'columns' | 'describe'> = {
  columns: {
    NAME: (template) => template.name,
    PARAMETERS: ({ placeholders }) => shortened(placeholders.map(({ name }) => name).join(', ') || null),
    USERS: (template) => template.users,
    REVISION: (template) => (template.builtIn ? 'built in' : template.revision),
    DESCRIPTION: (template) => shortened(template.description),
  },
  async describe({ body, ...template }, session) {
    const params = { name: template.name };
    const { items } = await allPages((query) => session.call('templates.users', { params, query }));
    return [
      ...fields(template),
      ...section('Body', linesOf(serialise(body, 'yaml').trimEnd())),
      ...section('Made from it', rows(items)),
    ];
  },
};
