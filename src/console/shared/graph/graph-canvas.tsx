import '@xyflow/react/dist/style.css';
import './graph.css';
import { useElementSize } from '@mantine/hooks';
import {
  Controls,
  Handle,
  MarkerType,
  Position,
  ReactFlow,
  type Edge,
  type Node,
  type NodeProps,
  type ReactFlowProps,
} from '@xyflow/react';
import { useMemo, type ReactNode } from 'react';
import { layOut, type Arrow, type Size } from './layout.ts';

export interface GraphNode extends Size {
  id: string;
  /** Names it for screen readers. */
  label: string;
  content: ReactNode;
}

export interface GraphEdge extends Arrow {
  /** Says what it means, for screen readers. */
  description: string;
  label?: string;
  dashed?: boolean;
}

type CardNode = Node<{ content: ReactNode }>;

function Card({ data, isConnectable }: NodeProps<CardNode>): ReactNode {
  return (
    <div className="panel graph-card">
      <Handle type="target" position={Position.Left} isConnectable={isConnectable} />
      {data.content}
      <Handle type="source" position={Position.Right} isConnectable={isConnectable} />
    </div>
  );
}

const nodeTypes = { card: Card };
const MARGIN = 20;
const CONTROLS_HEIGHT = 44;
/** A wider graph is not shrunk further to fit, as its text could not be read. */
const READABLE_ZOOM = 0.75;

interface GraphCanvasProps extends Omit<ReactFlowProps<CardNode>, 'nodes' | 'edges'> {
  label: string;
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The id of a node to start with in sight, if the graph is too wide for all to be. */
  around?: string | null;
}

/**
 * Cards and the arrows between them, laid out from left to right. It is as tall as its graph, so the wheel scrolls the
 * page. It is for looking, unless React Flow's own props say otherwise. Import it with `lazy`: its libraries are large.
 */
export function GraphCanvas({ label, nodes, edges, around, ...flow }: GraphCanvasProps): ReactNode {
  const { ref, width } = useElementSize();
  const room = width - 2 * MARGIN;
  // A refresh that changes only what the cards say must not lay them out again.
  const outline = JSON.stringify([
    nodes.map(({ id, width: own, height }) => ({ id, width: own, height })),
    edges,
  ]);
  const layout = useMemo(
    () => layOut(...(JSON.parse(outline) as [GraphNode[], Arrow[]]), room),
    [outline, room],
  );
  const zoom = Math.min(1, Math.max(READABLE_ZOOM, room / layout.width));
  const middle = (around ? (layout.positions.get(around)?.x ?? 0) : 0) + (nodes[0]?.width ?? 0) / 2;
  const shift = Math.max(0, Math.min(middle * zoom - room / 2, layout.width * zoom - room));
  const cards = nodes.map(({ id, label: ariaLabel, content, ...size }): CardNode => ({
    id,
    type: 'card',
    ariaLabel,
    ...size,
    measured: size,
    position: layout.positions.get(id)!,
    data: { content },
  }));
  const arrows = edges.map(({ description, dashed, ...edge }): Edge => ({
    ...edge,
    id: JSON.stringify([edge.source, edge.target, edge.label]),
    ariaLabel: description,
    style: dashed ? { strokeDasharray: '5 4' } : undefined,
    markerEnd: { type: MarkerType.ArrowClosed, width: 16, height: 16 },
  }));
  return (
    <div
      ref={ref}
      className="panel graph-canvas"
      style={{ height: layout.height * zoom + MARGIN + CONTROLS_HEIGHT + MARGIN / 2 }}
    >
      {width > 0 && (
        <ReactFlow
          key={`${zoom} ${around}`}
          aria-label={label}
          nodes={cards}
          edges={arrows}
          nodeTypes={nodeTypes}
          defaultViewport={{ x: MARGIN - shift, y: CONTROLS_HEIGHT, zoom }}
          defaultMarkerColor={null}
          minZoom={0.1}
          maxZoom={1.5}
          nodesDraggable={false}
          nodesConnectable={false}
          elementsSelectable={false}
          edgesFocusable={false}
          zoomOnScroll={false}
          preventScrolling={false}
          {...flow}
        >
          <Controls position="top-right" orientation="horizontal" showInteractive={false} />
        </ReactFlow>
      )}
    </div>
  );
}
