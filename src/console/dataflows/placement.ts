import { clamp } from '@mantine/hooks';
import type { Viewport } from '@xyflow/react';
import { layOut, type Arrow, type Layout, type Size } from '../shared/graph/layout.ts';

export const CARD = { width: 128, height: 42 };
/** Arrows that point down need less room than the layout leaves for those that point right. */
const SQUEEZE = 0.8;
const MARGIN = 12;
/** A larger graph is not shrunk further to fit, as its text could not be read. */
const READABLE_ZOOM = 0.8;

/** The shared layout on its side: a dataflow is long and narrow, and shares the page's width with a form. */
export function layOutDownwards(names: string[], arrows: Arrow[]): Layout {
  const boxes = names.map((id) => ({ id, width: CARD.height, height: CARD.width }));
  const { width, height, positions } = layOut(boxes, arrows, 0);
  return {
    width: height,
    height: (width - CARD.height) * SQUEEZE + CARD.height,
    positions: new Map([...positions].map(([id, { x, y }]) => [id, { x: y, y: x * SQUEEZE }])),
  };
}

/** Shows the whole graph, or as much as can be read around `selected`. */
export function viewOf(layout: Layout, room: Size, selected: string | undefined): Viewport {
  const fit = (side: keyof Size): number => (room[side] - 2 * MARGIN) / layout[side];
  const zoom = clamp(Math.min(fit('width'), fit('height')), READABLE_ZOOM, 1);
  const corner = layout.positions.get(selected ?? '') ?? { x: 0, y: 0 };
  const offset = (side: keyof Size, at: number): number => {
    const spare = room[side] - layout[side] * zoom;
    const centred = room[side] / 2 - (at + CARD[side] / 2) * zoom;
    return spare >= 2 * MARGIN ? spare / 2 : clamp(centred, spare - MARGIN, MARGIN);
  };
  return { x: offset('width', corner.x), y: offset('height', corner.y), zoom };
}
