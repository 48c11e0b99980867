import type { LineageNode } from '../../contract/lineage.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Graph } from './graph.ts';

const MOST_NAMED = 8;

function byKey(text: string, graph: Graph): LineageNode[] {
  const [, namespace, name] = /^(file):\/\/(.+)$/.exec(text) ?? /^([\w+]+:\/\/[^/]+)\/(.*)$/.exec(text) ?? [];
  return namespace === undefined ? [] : graph.nodesOf({ namespace, name: name!, system: null });
}

/** A whole name counts before the end of a table's or a file's. */
function byName(text: string, { nodes }: Graph): LineageNode[] {
  const all = [...nodes.values()];
  const wanted = ({ kind }: LineageNode): string =>
    text.startsWith(`${kind}:`) ? text.slice(kind.length + 1) : text;
  const whole = all.filter((node) => node.name === wanted(node));
  if (whole.length > 0) return whole;
  return all.filter((node) => {
    if (node.kind === 'table')
      return `.${node.name}`.toLowerCase().endsWith(`.${wanted(node)}`.toLowerCase());
    return node.kind === 'file' && node.name.endsWith(`/${wanted(node)}`);
  });
}

/** The one node that a text names. Throws `not_found`, or `invalid` if there are several. */
export function nodeNamed(text: string, graph: Graph): LineageNode {
  const identified = graph.nodes.get(text);
  if (identified) return identified;
  const [node, ...others] = [...byKey(text, graph), ...byName(text, graph)];
  if (!node) {
    throw new HeddleError('not_found', `Nothing in the lineage is called "${text}".`, {
      hint: 'A table or a file is in it once a job or a task reads or writes it.',
    });
  }
  if (others.length === 0) return node;
  const ids = [node, ...others].map(({ id }) => id).sort();
  const named = ids.slice(0, MOST_NAMED).join(', ') + (ids.length > MOST_NAMED ? ', …' : '');
  throw invalidField('/focus', `"${text}" names ${ids.length} nodes`, `Give one of: ${named}`);
}
