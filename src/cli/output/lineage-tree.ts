import { farEnd, Paths } from '../../contract/lineage-paths.ts';
import type { Direction, Lineage, LineageEdge, LineageNode } from '../../contract/lineage.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { toned, type Line, type Span } from './text.ts';
import { count, decimal, shortened, status } from './values.ts';

/** A node in a line: what it is, then what is known of its state. */
export function nodeLine(node: LineageNode): Span[] {
  const { kind, name, location, system, rate, rows, rowsBad, exact, lag, error } = node;
  const place =
    kind === 'topic' || kind === 'group' ? system !== DEFAULT_NAME && (system ?? location) : location;
  const facts: (Span | false | null)[] = [
    place && place !== 'file' && toned('dim', place),
    node.status && status(node.status),
    rate !== null && `${decimal(rate)}/s`,
    rows !== null && `${count(rows, exact)} ${kind === 'topic' ? 'records' : 'rows'}`,
    rowsBad ? toned('red', `${count(rowsBad, exact)} bad`) : false,
    lag !== null && `lag ${lag}`,
    error && toned('red', shortened(error)!),
  ];
  return [
    toned('dim', `${kind} `),
    toned('bold', name),
    ...facts.flatMap((fact) => (fact ? ['  ', fact] : [])),
  ];
}

/** All that lies one way from the focus. No edge is shown twice, so a cycle ends where it meets itself. */
export function lineageTree({ nodes, edges, focus }: Lineage, direction: Direction): Line[] {
  const [byId, paths] = [new Map(nodes.map((node) => [node.id, node])), new Paths(edges)];
  const shown = new Set<LineageEdge>();
  const branches = (own: LineageEdge[], margin: string): Line[] => {
    for (const edge of own) shown.add(edge);
    return own.flatMap((edge, at) => {
      const [stem, below] = at === own.length - 1 ? ['└─ ', '   '] : ['├─ ', '│  '];
      const onward = paths.after(edge, direction);
      const fresh = onward.filter((next) => !shown.has(next));
      const notes = [
        ...(edge.kind === 'dead-letters' ? ['  (dead letters)'] : []),
        ...(fresh.length < onward.length ? [toned('dim', '  (goes on as above)')] : []),
      ];
      const line = [margin + stem, ...nodeLine(byId.get(farEnd(edge, direction))!), ...notes];
      return [line, ...branches(fresh, margin + below)];
    });
  };
  return branches(paths.from(focus!, direction), '');
}
