import type { Static } from 'typebox';
import { Choice, Count, Decimal, Flag, Items, Nullable, Optional, Shape, Text, Whole } from './fields.ts';
import { listQuery, PageOf } from './list.ts';
import { operationGroup } from './operation.ts';

export const nodeKinds = ['job', 'task', 'topic', 'group', 'table', 'file', 'database', 'api'] as const;
/** The worst first. */
export const healths = ['failed', 'warning', 'unknown', 'ok', 'idle'] as const;
export const directions = ['upstream', 'downstream'] as const;
export type Direction = (typeof directions)[number];

const NodeKind = Choice(
  nodeKinds,
  'A `file` is also a pattern of files or a landing zone. A `database` stands for tables that are not known.',
);
const Health = Choice(healths, 'The status in words that all kinds share.');

const LineageNode = Shape({
  id: Text('Such as job:orders-out, topic:default/orders or postgres://db:5432/shop.public.orders.'),
  kind: NodeKind,
  name: Text('Its name.'),
  location: Nullable(Text("For a dataset, OpenLineage's namespace, such as postgres://db:5432.")),
  system: Nullable(Text('The Heddle system that holds it, where that is known.')),
  namespace: Nullable(Text('Its namespace in Heddle; for a table or a file, that of its system or zone.')),
  type: Nullable(Text('Its connector type or task type.')),
  status: Nullable(
    Text(
      "A job's, task's or topic's status, a group's progress, or the phase of a pipeline's table; also MISSING for a " +
        'topic that Kafka does not have, and NEVER_RUN or DISABLED for a task. Null for what Heddle does not watch.',
    ),
  ),
  health: Nullable(Health),
  error: Nullable(Text('What is wrong with it.')),
  rate: Nullable(Decimal('Rows a second that it moves, takes in or commits; for a task, over its last run.')),
  rows: Count('Rows that it has moved or been given; for a topic, the records that it holds.'),
  rowsBad: Count("Rows rejected; for a pipeline's target table, those that are still set aside."),
  exact: Flag('False when a count is an estimate.'),
  lag: Count('Records that a group or a job is yet to read, or that wait for a table.'),
  distance: Nullable(Whole('Edges between it and the focus: below 0 upstream, above 0 downstream.')),
});
export type LineageNode = Static<typeof LineageNode>;

const LineageEdge = Shape({
  source: Text('The id of the node that the rows come from.'),
  target: Text('The id of the node that they go to.'),
  kind: Choice(['reads', 'writes', 'dead-letters'], 'What the job, task or group does with the dataset.'),
  inputs: Nullable(
    Items(
      Text('The id of a node.'),
      'Of all that the source reads, what goes into this target. Null if it may be any.',
    ),
  ),
  lag: Count('Records of this topic that the target is yet to read.'),
});
export type LineageEdge = Static<typeof LineageEdge>;

const Lineage = Shape({
  nodes: Items(LineageNode, 'The nodes, in order of distance and then of id.'),
  edges: Items(LineageEdge, 'The edges between them.'),
  focus: Nullable(Text('The id of the node in focus.')),
  total: Whole('How many nodes there are without `limit`.'),
});
export type Lineage = Static<typeof Lineage>;

const focusFields = {
  focus: Optional(
    Text("Keeps what is linked to this node: its id, its name, kind:name, or a dataset's key in history.", {
      minLength: 1,
      maxLength: 2000,
    }),
  ),
  direction: Optional(
    Choice(
      [...directions, 'both'],
      'With a focus: upstream is what feeds it, downstream what breaks if it stops. Both unless given.',
    ),
  ),
  depth: Optional(
    Whole('With a focus: the most edges to follow. From a table to its job is one.', {
      minimum: 1,
      maximum: 1000,
    }),
  ),
};

const GraphQuery = Shape({
  ...focusFields,
  limit: Optional(
    Whole(
      'The most nodes to return, for drawing. With a focus it keeps some at each distance, and without one whole ' +
        'chains; those that need a look come first.',
      { minimum: 1, maximum: 1e6 },
    ),
  ),
});
export type GraphQuery = Static<typeof GraphQuery>;

const NodeQuery = Shape({
  ...listQuery(['health', 'name', 'kind', 'distance', 'rate', 'rows', 'rowsBad', 'lag']),
  ...focusFields,
  kind: Optional(NodeKind),
  health: Optional(Health),
});
export type NodeQuery = Static<typeof NodeQuery>;

export const lineageOperations = operationGroup('lineage', {
  get: {
    method: 'GET',
    path: '/lineage',
    summary: 'Read the graph of what reads and writes what, or the part around one node',
    permission: 'view',
    query: GraphQuery,
    response: Lineage,
  },
  nodes: {
    method: 'GET',
    path: '/lineage/nodes',
    summary: "Search the graph's nodes, the least healthy first",
    permission: 'view',
    query: NodeQuery,
    response: PageOf(LineageNode),
  },
});

/** The id of a job's or a task's node, or with a system that of a topic's or a group's. */
export function nodeId(kind: LineageNode['kind'], name: string, system?: string): string {
  return system === undefined ? `${kind}:${name}` : `${kind}:${system}/${name}`;
}
