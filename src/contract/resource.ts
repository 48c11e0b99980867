import Type, { type Static, type TObject, type TProperties, type TUnsafe } from 'typebox';
import {
  Anything,
  AS_TYPED,
  Choice,
  COMPLETED_BY,
  Dictionary,
  Flag,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from './fields.ts';
import { listQuery, PageOf, type ListQueryFields, type PageSchema } from './list.ts';
import { operationGroup, type OperationGroup, type Permission } from './operation.ts';

export const API_VERSION = 'heddle/v1';

const Name = Text('Unique among resources of its kind.', { format: 'resource-name', maxLength: 400 });
const Namespace = Nullable(Text('Groups related resources.', { maxLength: 249 }));
const Description = Nullable(Text('What it is for.', { maxLength: 10_000 }));
const Labels = Dictionary(
  Text('The value of a label.', { maxLength: 500 }),
  'Free tags, for selecting resources.',
  {
    maxProperties: 100,
    propertyNames: { pattern: '^[^=,]{1,200}$' },
  },
);

export const Change = Shape({
  op: Choice(['add', 'remove', 'replace'], 'What happened to the field.'),
  path: Text('A JSON pointer to the field.'),
  from: Optional(Anything('The value before. A secret is masked on both sides.')),
  to: Optional(Anything('The value after.')),
});
export type Change = Static<typeof Change>;

export const ApplyAction = Shape({
  kind: Text('The kind of resource.'),
  name: Text('Its name.'),
  action: Choice(['create', 'update', 'unchanged', 'delete'], 'What is done to it.'),
  revision: Nullable(Whole('Its revision afterwards.')),
  changes: Items(Change, 'What changes, with secrets masked.'),
  because: Optional(
    Text('Why it changes though the request does not name it: `the template "sink" changed`.'),
  ),
  warnings: Optional(Items(Text('A sentence.'), 'What a deletion leaves behind.')),
});
export type ApplyAction = Static<typeof ApplyAction>;

export const Parameters = Dictionary(Anything('A value, of any type.'), 'What its placeholders stand for.', {
  [AS_TYPED]: true,
});

const TemplateUse = Shape(
  { name: Text('The template.', { minLength: 1, maxLength: 400 }), parameters: Optional(Parameters) },
  'Makes it from a template. What the template gives is then left out, required fields included.',
);

const Rendered = Shape({
  by: Choice(['template', 'type'], 'What gave them: its template, or the task type that a user defined.'),
  fields: Items(Text('A JSON pointer.'), 'The fields that were given.'),
  uses: Items(
    Shape({ kind: Text('Its kind.'), name: Text('Its name.') }),
    'The templates and other resources that were read. A change to one of them renders it again.',
  ),
});
export type Rendered = Static<typeof Rendered>;

/** The fields that a user may write on every kind. */
export const commonSpecFields = {
  name: Name,
  namespace: Optional(Namespace),
  description: Optional(Description),
  labels: Optional(Labels),
  template: Optional(Nullable(TemplateUse)),
};
/**
 * A stored spec holds what its template gave too, and `rendered` says which fields those are. `ownedBy` is set on what
 * Heddle stores on behalf of another resource.
 */
export type CommonSpec = Static<TObject<typeof commonSpecFields>> & {
  rendered?: Rendered[];
  ownedBy?: { kind: string; name: string };
};

/** The fields that every kind answers with. */
export const commonViewFields = {
  id: Text('The id of the stored document.'),
  name: Name,
  namespace: Namespace,
  description: Description,
  labels: Labels,
  template: commonSpecFields.template,
  rendered: Optional(Items(Rendered, 'Which of its fields were rendered rather than written.')),
  dependents: Optional(
    Items(ApplyAction, 'In the answer to a write or its dry run: what is made from it, and changes with it.'),
  ),
  ownedBy: Optional(
    Shape(
      { kind: Text('Its kind.'), name: Text('Its name.') },
      'What it is derived from. It changes only with that.',
    ),
  ),
  revision: Whole('The number of the current revision, from 1.'),
  applySet: Nullable(Text('The named set that it was applied with.')),
  createDate: Time('When it was created.'),
  updateDate: Time('When the current revision was written.'),
  updatedBy: Text('Who wrote the current revision.'),
};
export type CommonView = Static<TObject<typeof commonViewFields>>;

export const Revision = Shape({
  revision: Whole('Its number.'),
  date: Time('When it was written.'),
  by: Text('Who wrote it.'),
  reason: Text('How it came about, such as "rollback to revision 2".'),
  spec: Dictionary(Anything('A field.'), 'The spec as it was, with secrets masked.'),
  changes: Items(Change, 'What differs from the revision before.'),
});
export type Revision = Static<typeof Revision>;

const revisionNumber = (description: string): TUnsafe<number> => Whole(description, { minimum: 1 });
const RevisionRange = Shape({
  from: revisionNumber('The older revision.'),
  to: revisionNumber('The newer revision.'),
});
const RevisionDiff = Shape({ changes: Items(Change, 'What differs between the two.') });
const Rollback = Shape({ revision: revisionNumber('The revision whose spec becomes the next one.') });
const RevisionQuery = Shape(listQuery(['revision']));
export const DryRunQuery = Shape({ dryRun: Optional(Flag('Checks the request and changes nothing.')) });

export const LabelSelector = Text('Keeps those with all of these labels: `team=data,critical`.', {
  maxLength: 2000,
});
const selectionQuery = {
  label: Optional(LabelSelector),
  namespace: Optional(Text('Keeps those in this namespace.')),
};

export interface ResourceKind<
  C extends string = string,
  S extends TObject = TObject,
  V extends TObject = TObject,
  F extends TProperties = TProperties,
> {
  /** As written in files: `Job`. */
  kind: string;
  /** The path segment: `jobs`. */
  collection: C;
  /** For messages: `job`. */
  noun: string;
  /** Where that is not the noun with an s. */
  plural?: string;
  spec: S;
  view: V;
  /** The list's own query fields. */
  filters: F;
  /** Fields of the view that the list can be sorted by. */
  sortable: readonly string[];
  /** What writing one requires. */
  permission: Permission;
}

/** The fields that a read returns and a write ignores. */
export function readOnlyFields({ spec, view }: ResourceKind): string[] {
  return Object.keys(view.properties).filter((field) => !(field in spec.properties));
}

/** The spec, plus everything that a read or a file adds, so that either can be sent back as it is. */
export function writeSchema<T>(kind: ResourceKind, optional: string[] = []): TUnsafe<T> {
  const ignored = { readOnly: true, description: 'Ignored when written.' };
  const properties = {
    apiVersion: Choice([API_VERSION], 'The version of the file format.'),
    kind: Choice([kind.kind], 'The kind of resource.'),
    ...Object.fromEntries(readOnlyFields(kind).map((field) => [field, ignored])),
    ...kind.spec.properties,
  };
  const required = (kind.spec.required as string[]).filter((field) => !optional.includes(field));
  return Type.Unsafe<T>({ ...kind.spec, properties, required, [COMPLETED_BY]: 'template' });
}

type Route<M, P, Rest> = { method: M; path: P; summary: string; permission: Permission } & Rest;
type Named<C extends string, Rest extends string = ''> = `/${C}/{name}${Rest}`;
type FromTemplate<S extends TObject> = Partial<Static<S>> & { template: Static<typeof TemplateUse> };
type Write<Body, V> = { query: typeof DryRunQuery; body: Body; response: V };

type ResourceOperations<C extends string, S extends TObject, V extends TObject, F extends TProperties> = {
  list: Route<
    'GET',
    `/${C}`,
    { query: TObject<ListQueryFields & typeof selectionQuery & F>; response: PageSchema<V> }
  >;
  create: Route<'POST', `/${C}`, Write<TUnsafe<Static<S> | FromTemplate<S>>, V> & { status: 201 }>;
  get: Route<'GET', Named<C>, { response: V }>;
  put: Route<
    'PUT',
    Named<C>,
    Write<TUnsafe<(Omit<Static<S>, 'name'> & { name?: string }) | FromTemplate<S>>, V> & {
      description: string;
    }
  >;
  delete: Route<'DELETE', Named<C>, { query: typeof DryRunQuery }>;
  revisions: Route<
    'GET',
    Named<C, '/revisions'>,
    { query: typeof RevisionQuery; response: PageSchema<typeof Revision> }
  >;
  diff: Route<'GET', Named<C, '/diff'>, { query: typeof RevisionRange; response: typeof RevisionDiff }>;
  rollback: Route<'POST', Named<C, '/rollback'>, Write<typeof Rollback, V>>;
};

/** The routes that every kind has. */
export function resourceOperations<
  C extends string,
  S extends TObject,
  V extends TObject,
  F extends TProperties,
>(kind: ResourceKind<C, S, V, F>): OperationGroup<C, ResourceOperations<C, S, V, F>> {
  const { collection, noun, view: response, permission } = kind;
  const one = `/${collection}/{name}` as const;
  const write = { permission, query: DryRunQuery, response };
  const operations: ResourceOperations<C, S, V, F> = {
    list: {
      method: 'GET',
      path: `/${collection}`,
      summary: `List ${kind.plural ?? `${noun}s`}`,
      permission: 'view',
      query: Shape({ ...listQuery(kind.sortable), ...selectionQuery, ...kind.filters }),
      response: PageOf(response),
    },
    create: {
      method: 'POST',
      path: `/${collection}`,
      summary: `Create one ${noun}`,
      ...write,
      body: writeSchema(kind),
      status: 201,
    },
    get: { method: 'GET', path: one, summary: `Read one ${noun}`, permission: 'view', response },
    put: {
      method: 'PUT',
      path: one,
      summary: `Create or replace one ${noun}`,
      description: 'Answers 201 when it creates. With If-Match, a stale ETag gives 412.',
      ...write,
      body: writeSchema(kind, ['name']),
    },
    delete: { method: 'DELETE', path: one, summary: `Delete one ${noun}`, permission, query: DryRunQuery },
    revisions: {
      method: 'GET',
      path: `${one}/revisions`,
      summary: 'List its revisions, newest first',
      permission: 'view',
      query: RevisionQuery,
      response: PageOf(Revision),
    },
    diff: {
      method: 'GET',
      path: `${one}/diff`,
      summary: 'Compare two of its revisions',
      permission: 'view',
      query: RevisionRange,
      response: RevisionDiff,
    },
    rollback: {
      method: 'POST',
      path: `${one}/rollback`,
      summary: 'Go back to an earlier revision',
      ...write,
      body: Rollback,
    },
  };
  return operationGroup(collection, operations);
}
