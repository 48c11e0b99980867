import type { Static } from 'typebox';
import { Anything, Dictionary, Flag, Items, Optional, Shape, Text } from './fields.ts';
import { PageOf } from './list.ts';
import { operationGroup } from './operation.ts';
import { ApplyAction, LabelSelector } from './resource.ts';

export type { ApplyAction };

const Document = Dictionary(Anything('A field.'), 'A resource as in a file, with `apiVersion` and `kind`.');
export type Document = Static<typeof Document>;

const ApplyRequest = Shape({
  resources: Items(Document, 'The resources, in any order.', { maxItems: 5000 }),
  set: Optional(
    Text('Records the resources as members of this named set.', { format: 'resource-name', maxLength: 200 }),
  ),
  prune: Optional(
    Flag('Deletes the members of `set` that are not among the resources. Refused with no resources.'),
  ),
  dryRun: Optional(Flag('Lists the actions and changes nothing.')),
});
export type ApplyRequest = Static<typeof ApplyRequest>;

const ExportQuery = Shape({
  kind: Optional(Text('Only this kind, such as Job.')),
  name: Optional(Text('Only resources with this name.')),
  label: Optional(LabelSelector),
  set: Optional(Text('Only the members of this set.')),
});
export type ExportQuery = Static<typeof ExportQuery>;

/** How a file refers to an environment variable. Connect's own `${provider:…}` is left alone. */
export function environmentReference(variable: string): string {
  return `$env{${variable}}`;
}

/** Its groups are the dollar that escapes it, the name, and the closing brace. */
export const ENVIRONMENT_REFERENCE = /(\$?)\$env\{(\w*)(\}?)/g;

export function variablesIn(documents: Document[]): string[] {
  const references = [...JSON.stringify(documents).matchAll(ENVIRONMENT_REFERENCE)];
  return [...new Set(references.flatMap(([, escape, name]) => (escape ? [] : name!)))];
}

export const applyOperations = operationGroup('resources', {
  apply: {
    method: 'POST',
    path: '/apply',
    summary: 'Create, replace and prune many resources',
    description:
      'All are checked first, and one that is invalid changes nothing. Error paths start with /resources/<index>. Each needs the permission that writing it alone would.',
    permission: 'edit',
    body: ApplyRequest,
    response: PageOf(ApplyAction),
  },
  export: {
    method: 'GET',
    path: '/export',
    summary: 'Export resources as file documents',
    description: 'Each secret is written as $env{NAME}.',
    permission: 'view',
    query: ExportQuery,
    response: PageOf(Document),
  },
});
