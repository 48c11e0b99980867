import type { Static } from 'typebox';
import { InstanceStatus } from '../batch/instance.ts';
import { Choice, Count, Items, Nullable, Optional, Shape, Text, Time, Whole } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { zoneFilter } from './zone.ts';

export const MAX_UPLOAD_MB = 100;

export const assetStatuses = ['WAITING', 'LOADING', 'LOADED', 'QUARANTINED'] as const;
const AssetStatus = Choice(assetStatuses, 'Where the file stands.');
export type AssetStatus = Static<typeof AssetStatus>;

const AssetLoad = Shape({
  trigger: Text('The trigger.'),
  taskId: Text('The id of the task that it started.'),
  taskName: Text('Its name.'),
  instanceId: Nullable(Text('The instance, once it is made.')),
  status: Nullable(InstanceStatus),
  runId: Nullable(Text('The history document of its latest execution, which has the bad rows.')),
  rows: Count('Rows written.'),
  rowsBad: Count('Rows set aside.'),
  error: Nullable(Text('Why its latest execution failed.')),
});
export type AssetLoad = Static<typeof AssetLoad>;

const Asset = Shape({
  id: Text('The id of the asset.'),
  landingZone: Text('Its landing zone.'),
  path: Text("The file, below the zone's base path."),
  bytes: Whole('Its size.'),
  sha256: Text('The hash of its content.'),
  system: Text('The system that it landed on.'),
  rawPath: Text('Its raw copy on that system.'),
  status: AssetStatus,
  reason: Nullable(Text('Why it is in quarantine.')),
  entity: Nullable(Text('The entity that it is a file of.')),
  date: Time('The date in its name, or else when it arrived.'),
  loads: Items(AssetLoad, "What it has started: its entity's task, and those of other triggers."),
  duplicates: Whole('How often the same content has come again under this name.'),
  submitBy: Text('Who uploaded it, or the zone that it was found in.'),
  createDate: Time('When it was registered.'),
  endDate: Nullable(Time('When it was loaded or put in quarantine.')),
});
export type Asset = Static<typeof Asset>;

const selection = {
  ...zoneFilter,
  entity: Optional(Text('Keeps the files of this entity.')),
};

const AssetQuery = Shape({
  ...listQuery(['createDate', 'date', 'path', 'bytes', 'status']),
  ...selection,
  status: Optional(Items(AssetStatus, 'Keeps those with one of these statuses.')),
});
export type AssetQuery = Static<typeof AssetQuery>;

const one = '/assets/{id}';

export const assetOperations = operationGroup('assets', {
  list: {
    method: 'GET',
    path: '/assets',
    summary: 'List the files that have landed, newest first',
    description: 'The quarantine is those with the status QUARANTINED.',
    permission: 'view',
    query: AssetQuery,
    response: PageOf(Asset),
  },
  upload: {
    method: 'POST',
    path: '/assets',
    summary: 'Upload a file to a landing zone',
    description: `The body is the file itself, of at most ${MAX_UPLOAD_MB} MB. One that is registered already is answered with 200.`,
    permission: 'operate',
    query: Shape({
      landingZone: Text('The landing zone.'),
      path: Text("The file's name, with any folders below the base path.", { minLength: 1, maxLength: 500 }),
    }),
    upload: { type: 'application/octet-stream', maxMb: MAX_UPLOAD_MB },
    response: Asset,
    status: 201,
  },
  retryAll: {
    method: 'POST',
    path: '/assets/retry',
    summary: 'Retry every file in quarantine, or those of one zone or entity',
    permission: 'operate',
    body: Shape(selection),
    response: Shape({ retried: Whole('How many files.') }),
    status: 202,
  },
  get: { method: 'GET', path: one, summary: 'Read one asset', permission: 'view', response: Asset },
  download: {
    method: 'GET',
    path: `${one}/file`,
    summary: 'Download its raw copy',
    permission: 'records',
    download: ['application/octet-stream'],
  },
  retry: {
    method: 'POST',
    path: `${one}/retry`,
    summary: 'Retry a file in quarantine',
    description:
      'It is matched again, and loaded from its raw copy. A load that has succeeded is not repeated.',
    permission: 'operate',
    response: Asset,
    status: 202,
  },
  delete: {
    method: 'DELETE',
    path: one,
    summary: 'Discard a file in quarantine, with its raw copy',
    permission: 'edit',
  },
});
