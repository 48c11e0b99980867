import { Graph, layout } from '@dagrejs/dagre';

export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export interface Arrow {
  source: string;
  target: string;
}

type Box = Size & { id: string };

export interface Layout extends Size {
  /** The top left corner of each box. */
  positions: Map<string, Point>;
}

const GAP = 24;
const RANK_GAP = 56;

/** The ids that `start` leads to, itself included, going with the arrows or against them. */
export function reachable(start: string, arrows: Arrow[], directions: (keyof Arrow)[]): Set<string> {
  const found = new Set([start]);
  for (const id of found) {
    for (const arrow of arrows)
      for (const to of directions)
        if (arrow[to === 'source' ? 'target' : 'source'] === id) found.add(arrow[to]);
  }
  return found;
}

function layOutIsland(boxes: Box[], arrows: Arrow[]): Layout {
  // Numbers stand in for the ids, which may be any text.
  const keys = new Map(boxes.map(({ id }, index) => [id, String(index)]));
  const graph = new Graph().setGraph({ rankdir: 'LR', nodesep: GAP, ranksep: RANK_GAP });
  for (const { id, width, height } of boxes) graph.setNode(keys.get(id)!, { width, height });
  for (const { source, target } of arrows)
    if (keys.has(source) && keys.has(target)) graph.setEdge(keys.get(source)!, keys.get(target)!, {});
  layout(graph);
  const corners = boxes.map(({ id, width, height }): [string, Point] => {
    const { x, y } = graph.node(keys.get(id)!) as Point;
    return [id, { x: x - width / 2, y: y - height / 2 }];
  });
  const { width, height } = graph.graph() as Size;
  return { width, height, positions: new Map(corners) };
}

/**
 * Lays boxes out so that arrows point to the right. Those that are linked form an island, and islands fill rows of
 * `rowWidth`, the largest first: in one layout, dozens of unlinked boxes would make one long column.
 */
export function layOut(boxes: Box[], arrows: Arrow[], rowWidth: number): Layout {
  const islands: Layout[] = [];
  for (const { id } of boxes) {
    if (islands.some(({ positions }) => positions.has(id))) continue;
    const linked = reachable(id, arrows, ['source', 'target']);
    islands.push(
      layOutIsland(
        boxes.filter((box) => linked.has(box.id)),
        arrows,
      ),
    );
  }
  const whole: Layout = { width: 0, height: 0, positions: new Map() };
  let next: Point = { x: 0, y: 0 };
  for (const island of islands.toSorted((a, b) => b.positions.size - a.positions.size)) {
    if (next.x > 0 && next.x + island.width > rowWidth) next = { x: 0, y: whole.height + GAP };
    for (const [id, { x, y }] of island.positions) whole.positions.set(id, { x: next.x + x, y: next.y + y });
    whole.width = Math.max(whole.width, next.x + island.width);
    whole.height = Math.max(whole.height, next.y + island.height);
    next = { x: next.x + island.width + GAP, y: next.y };
  }
  return whole;
}
