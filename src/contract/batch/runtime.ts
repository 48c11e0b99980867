import type { Static } from 'typebox';
import { Choice, Flag, Items, Nullable, Optional, Shape, Text, Whole } from '../fields.ts';
import { listQuery, PageOf } from '../list.ts';
import { operationGroup } from '../operation.ts';
import { commonSpecFields, commonViewFields, resourceOperations } from '../resource.ts';

const ownFields = {
  engine: Optional(Text('The engine that its tasks run on; `embedded` unless given.')),
  systems: Items(Text('A system, or * for all.'), 'The systems that its tasks may use.', {
    maxItems: 1000,
    uniqueItems: true,
  }),
};

const RuntimeSpec = Shape({ ...commonSpecFields, ...ownFields });
export type RuntimeSpec = Static<typeof RuntimeSpec>;
const Runtime = Shape({
  ...commonViewFields,
  ...ownFields,
  runners: Whole('How many of its runners are idle or busy.'),
});
export type Runtime = Static<typeof Runtime>;

/** The runtime `default` is there without being declared, for every system and engine. Declare it to hold it to less. */
export const runtimeKind = {
  kind: 'Runtime',
  collection: 'runtimes',
  noun: 'runtime',
  spec: RuntimeSpec,
  view: Runtime,
  filters: {},
  sortable: ['name', 'runners', 'updateDate'],
  permission: 'admin',
} as const;

const Runner = Shape({
  name: Text('Its runtime, its host and its number there.'),
  runtime: Text('The runtime whose tasks it runs.'),
  host: Text('The name of its host, or the name that its process was given.'),
  state: Choice(['IDLE', 'BUSY', 'OFF', 'OFFLINE'], 'OFF is switched off; OFFLINE has lost its process.'),
  enabled: Flag('False takes no new task, and finishes the one that it has.'),
  taskName: Nullable(Text('The task that it is running.')),
  instanceId: Nullable(Text('The instance that it is running.')),
});
export type Runner = Static<typeof Runner>;

const switching = { method: 'POST', permission: 'operate', response: Runner } as const;

export const runtimeOperations = {
  ...resourceOperations(runtimeKind),
  ...operationGroup('runners', {
    list: {
      method: 'GET',
      path: '/runners',
      summary: 'List runners',
      permission: 'view',
      query: Shape({
        ...listQuery(['name', 'runtime', 'state']),
        runtime: Optional(Text('Keeps those of this runtime.')),
      }),
      response: PageOf(Runner),
    },
    enable: { ...switching, path: '/runners/{name}/enable', summary: 'Switch a runner on' },
    disable: { ...switching, path: '/runners/{name}/disable', summary: 'Switch a runner off' },
  }),
};
