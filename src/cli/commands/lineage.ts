import type { Command } from 'commander';
import { directions, healths, nodeKinds, type Direction, type NodeQuery } from '../../contract/lineage.ts';
import { notEmpty, oneOf, wholeNumber } from '../flags/parsers.ts';
import { allPages } from '../listings/listing.ts';
import { lineageTree, nodeLine } from '../output/lineage-tree.ts';
import { table } from '../output/table.ts';
import { section } from '../output/text.ts';
import { count, decimal, status } from '../output/values.ts';
import type { Session } from '../session.ts';

const HEADINGS: Record<Direction, string> = {
  upstream: 'What feeds it',
  downstream: 'What breaks if it stops',
};

const VIEWS = [
  ['show', 'both', 'Show both what feeds a node and what it feeds (the default)'],
  ['upstream', 'upstream', 'Show what feeds a node'],
  ['downstream', 'downstream', 'Show what breaks if a node stops'],
] as const;

async function listNodes(session: Session, { limit, ...query }: NodeQuery): Promise<void> {
  const page = await allPages(
    (paging) => session.call('lineage.nodes', { query: { ...query, ...paging } }),
    limit,
  );
  const lines = table(page.items, {
    KIND: (node) => node.kind,
    STATUS: (node) => node.status && status(node.status),
    'ROWS/S': (node) => decimal(node.rate),
    BAD: (node) => count(node.rowsBad, node.exact),
    LAG: (node) => count(node.lag),
    ID: (node) => node.id,
  });
  session.print.page(page, lines, 'nodes');
}

export function registerLineage(program: Command, session: Session): void {
  const lineage = program
    .command('lineage')
    .description('Show what feeds a table, file, topic, job or task, and what it feeds');

  for (const [name, direction, description] of VIEWS) {
    lineage
      .command(name, { isDefault: direction === 'both' })
      .description(description)
      .argument('<node>', 'Its id, its name, or kind:name where several share a name', notEmpty)
      .option('--depth <edges>', 'The most edges to follow. From a table to its job is one.', wholeNumber)
      .action(async (focus: string, { depth }: { depth?: number }) => {
        const graph = await session.call('lineage.get', { query: { focus, direction, depth } });
        const trees = (direction === 'both' ? directions : [direction]).flatMap((way) => {
          const tree = lineageTree(graph, way);
          return section(HEADINGS[way], tree.length > 0 ? tree : ['Nothing that Heddle knows of.']);
        });
        session.print.result(graph, [nodeLine(graph.nodes.find(({ id }) => id === graph.focus)!), ...trees]);
      });
  }

  lineage
    .command('nodes')
    .description('List the nodes with their ids, the least healthy first')
    .argument('[text]', 'Keeps those that contain this text')
    .option('--kind <kind>', nodeKinds.join(', '), oneOf(nodeKinds))
    .option('--health <health>', healths.join(', '), oneOf(healths))
    .option('--limit <count>', 'The most nodes to list.', wholeNumber)
    .action((q: string | undefined, flags: NodeQuery) => listNodes(session, { ...flags, q }));
}
