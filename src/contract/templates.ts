import Type, { type Static } from 'typebox';
import { Anything, AS_TYPED, Choice, Flag, Items, Optional, Shape, Text, Whole } from './fields.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';
import { commonSpecFields, commonViewFields, Parameters, resourceOperations } from './resource.ts';

export const templateLimits = {
  /** Placeholders and inclusions within one another. */
  depth: 16,
  /** Objects and lists within one another, in the result. */
  nesting: 30,
  /** Characters that one rendering may read and write. */
  size: 2_000_000,
} as const;

/** What is rendered, in a template or in the mapping of a task type. */
export const templateFields = {
  body: Type.Unsafe<unknown>({
    type: ['object', 'array', 'string'],
    [AS_TYPED]: true,
    description:
      'JSON with ##placeholders##; for a resource, its fields. An object with `$template` and `$parameters` includes another. ##! gives ##.',
  }),
  defaultValue: Optional({
    ...Parameters,
    description: 'The values of placeholders that no parameter gives.',
  }),
  secretParameters: Optional(
    Items(
      Text('The name of a parameter.', { minLength: 1, maxLength: 500 }),
      'Parameters to mask wherever they land, beside those that are named like a secret or land in a secret field.',
      { maxItems: 200 },
    ),
  ),
};
const TemplateSpec = Shape({ ...commonSpecFields, ...templateFields });
export type TemplateSpec = Static<typeof TemplateSpec>;

export type TemplateBody = Pick<TemplateSpec, keyof typeof templateFields>;

const Placeholder = Shape({
  name: Text('The name between the hashes.'),
  required: Flag('False if there is a default.'),
  secret: Flag('Whether its value is known to be secret.'),
});
export type Placeholder = Static<typeof Placeholder>;

const Template = Shape({
  ...commonViewFields,
  ...templateFields,
  builtIn: Flag('Whether it comes with Heddle.'),
  placeholders: Items(Placeholder, 'The parameters that it takes, those of included templates too.'),
  includes: Items(Text('A template.'), 'The templates that it includes itself.'),
  users: Whole('How many resources are made from it.'),
});
export type Template = Static<typeof Template>;

export const templateKind = {
  kind: 'Template',
  collection: 'templates',
  noun: 'template',
  spec: TemplateSpec,
  view: Template,
  filters: {},
  sortable: ['name', 'users', 'updateDate'],
  // A change reaches resources of every kind.
  permission: 'admin',
} as const;

/** Where a value is looked for, in order. */
export const rounds = ['use', 'instance', 'default', 'global'] as const;

const Resolved = Shape({
  path: Text('A JSON pointer into the result.'),
  placeholder: Text('The name between the hashes.'),
  round: Whole('The round that supplied its value, from 1 to 4.'),
  source: Choice(
    rounds,
    "That round in a word: an inclusion's $parameters, the parameters given, a defaultValue, or a look-up.",
  ),
  from: Optional(Text('The template that holds the value, or what was looked up: `system/shop`.')),
  secret: Flag('Whether the value holds a secret, and is masked.'),
});
export type Resolved = Static<typeof Resolved>;

const Rendering = Shape({
  result: Anything('The body with its placeholders filled in, and secrets masked.'),
  resolved: Items(
    Resolved,
    'Each placeholder. Those that a value brought in follow the one that had that value.',
  ),
});
export type Rendering = Static<typeof Rendering>;

export const templateOperations = {
  ...resourceOperations(templateKind),
  ...operationGroup('templates', {
    render: {
      method: 'POST',
      path: '/templates/{name}/render',
      summary: 'Fill in its placeholders',
      permission: 'view',
      body: Shape({
        parameters: Optional(Parameters),
        draft: Optional(Shape(templateFields, 'Rendered in place of what is stored, if anything is.')),
      }),
      response: Rendering,
    },
    users: {
      method: 'GET',
      path: '/templates/{name}/users',
      summary: 'List what is made from it, or from a template that includes it',
      permission: 'view',
      query: Shape(listQuery(['kind', 'name'])),
      response: PageOf(Shape({ kind: Text('The kind of resource.'), name: Text('Its name.') })),
    },
  }),
};
