import type { Static } from 'typebox';
import {
  Anything,
  Choice,
  Dictionary,
  Items,
  Nullable,
  Optional,
  Shape,
  Text,
  Time,
  Whole,
} from './fields.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';
import { Change } from './resource.ts';
import { Via } from './sign-in.ts';

export const AUDIT_OUTCOMES = ['SUCCEEDED', 'FAILED', 'REFUSED', 'UNKNOWN'] as const;

const Outcome = Choice(
  AUDIT_OUTCOMES,
  'How it ended. `UNKNOWN` is under way, or its server stopped meanwhile.',
);

const AuditEntry = Shape({
  id: Text('The id of the entry.'),
  date: Time('When the request came.'),
  by: Text('Who asked; `anonymous` for someone who was not signed in.'),
  via: Nullable(Via),
  tokenId: Nullable(Text('The API token that was sent.')),
  address: Nullable(Text('Where the request came from.')),
  action: Text("The operation's id, such as `jobs.pause`; outside the API, such as `connect` or `sign-in`."),
  request: Nullable(Text('The method and the path; null for what Heddle did by itself.')),
  kind: Nullable(Text('The kind of the resource that changed.')),
  name: Nullable(Text('The name or id of what was acted on.')),
  effect: Nullable(Choice(['create', 'update', 'delete'], 'What happened to that resource.')),
  outcome: Outcome,
  code: Nullable(Text('The error code of a failure or a refusal.')),
  reason: Nullable(Text('Why it was refused, or why the resource changed.')),
  count: Whole('How many refusals of one minute the entry stands for; otherwise 1.'),
  parameters: Dictionary(
    Anything('Its value.'),
    'The fields of the request that hold neither secrets nor data.',
  ),
  changes: Items(Change, 'What changed in the resource, with secrets masked.'),
});
export type AuditEntry = Static<typeof AuditEntry>;

const { q, ...paging } = listQuery(['date']);

const AuditFilter = Shape({
  q,
  by: Optional(Text('Keeps the entries of this caller.', { maxLength: 500 })),
  action: Optional(Text('Keeps this action, or a group of them such as `jobs`.', { maxLength: 500 })),
  kind: Optional(Text('Keeps the changes to this kind of resource, such as Job.', { maxLength: 500 })),
  name: Optional(Text('Keeps the entries about this name or id.', { maxLength: 500 })),
  outcome: Optional(Outcome),
  from: Optional(Time('Keeps the entries at or after this time.')),
  to: Optional(Time('Keeps the entries at or before this time.')),
});
export type AuditFilter = Static<typeof AuditFilter>;

export const auditOperations = operationGroup('audit', {
  list: {
    method: 'GET',
    path: '/audit',
    summary: 'List changes and refusals, newest first',
    permission: 'admin',
    query: Shape({ ...paging, ...AuditFilter.properties }),
    response: PageOf(AuditEntry),
  },
  get: {
    method: 'GET',
    path: '/audit/{id}',
    summary: 'Read one entry of the audit trail',
    permission: 'admin',
    response: AuditEntry,
  },
  export: {
    method: 'GET',
    path: '/audit-export',
    summary: 'Download the entries that match, oldest first',
    permission: 'admin',
    query: Shape({
      ...AuditFilter.properties,
      format: Optional(Choice(['csv', 'jsonl'], 'CSV, the default, or JSON Lines.')),
    }),
    download: ['text/csv', 'application/x-ndjson'],
  },
});
