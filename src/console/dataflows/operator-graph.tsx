import '@xyflow/react/dist/style.css';
import '../shared/graph/graph.css';
import { Group, Text } from '@mantine/core';
import { useElementSize } from '@mantine/hooks';
import { IconAlertCircle } from '@tabler/icons-react';
import {
  Controls,
  Handle,
  MarkerType,
  Position,
  ReactFlow,
  type Edge,
  type Node,
  type NodeProps,
  type Viewport,
} from '@xyflow/react';
import { useMemo, useState, type ReactNode } from 'react';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import { formatValue } from '../shared/format.ts';
import type { Arrow } from '../shared/graph/layout.ts';
import type { Fields } from '../shared/json-schema.ts';
import { OperatorIcon } from './operator-icon.tsx';
import { CARD, layOutDownwards, viewOf } from './placement.ts';
import { candidatesFor, capacityOf, slotsOf } from './sketch.ts';
import type { Findings } from './use-findings.ts';

type OperatorNode = Node<{ operator: Fields; error: string | undefined }>;

const typeOf = ({ type = 'no type' }: Fields): string => formatValue(type);

function Card({ id, data: { operator, error }, selected }: NodeProps<OperatorNode>): ReactNode {
  return (
    <div
      className="panel graph-card operator-card"
      data-selected={selected || undefined}
      data-error={error && ''}
      title={error ? `${id}: ${error}` : id}
    >
      <Handle type="target" position={Position.Top} isConnectable={capacityOf(operator) > 0} />
      <Text fw={600} lh={1.3} truncate>
        {id}
      </Text>
      <Group gap={4} wrap="nowrap" fz="xs" lh={1.3} c={error ? 'var(--mantine-color-error)' : 'dimmed'}>
        <OperatorIcon type={operator.type} size={13} />
        {typeOf(operator)}
        {error && <IconAlertCircle size={14} aria-hidden style={{ marginLeft: 'auto' }} />}
      </Group>
      <Handle type="source" position={Position.Bottom} isConnectable={operator.type !== 'output'} />
    </div>
  );
}

const nodeTypes = { operator: Card };
const HELP = 'Press Enter to edit it. Its form also says whose rows it takes.';
const ariaLabelConfig = {
  'node.a11yDescription.default': HELP,
  'node.a11yDescription.keyboardDisabled': HELP,
};

function edgesOf(sketch: Sketch): Edge[] {
  return Object.entries(sketch).flatMap(([target, operator]) =>
    [...new Set(slotsOf(operator))]
      .filter((source) => Object.hasOwn(sketch, source))
      .map((source) => ({
        id: `${source} ${target}`,
        source,
        target,
        ariaLabel: `${source} feeds ${target}`,
        selectable: false,
        markerEnd: { type: MarkerType.ArrowClosed, width: 16, height: 16 },
      })),
  );
}

interface OperatorGraphProps {
  sketch: Sketch;
  findings: Findings;
  selected: string | undefined;
  onSelect: (name: string) => void;
  onConnect: (arrow: Arrow) => void;
}

export function OperatorGraph(props: OperatorGraphProps): ReactNode {
  const { sketch, findings, selected, onSelect, onConnect } = props;
  const { ref, ...room } = useElementSize();
  const edges = edgesOf(sketch);
  const outline = JSON.stringify([Object.keys(sketch), edges]);
  const layout = useMemo(() => layOutDownwards(...(JSON.parse(outline) as [string[], Arrow[]])), [outline]);
  // The user's own view lasts until the graph or its room changes, or an operator is chosen from elsewhere.
  const sceneAt = (name: string | undefined): string => `${name} ${room.width} ${room.height} ${outline}`;
  const scene = sceneAt(selected);
  const [moved, setMoved] = useState<{ scene: string; viewport: Viewport }>();
  const viewport = moved?.scene === scene ? moved.viewport : viewOf(layout, room, selected);
  const nodes = Object.entries(sketch).map(([id, operator]): OperatorNode => {
    const error = findings.of(id)?.error ?? undefined;
    return {
      id,
      type: 'operator',
      ariaRole: 'button',
      ariaLabel: `${id}, ${typeOf(operator)}${error ? ', has an error' : ''}`,
      ...CARD,
      measured: CARD,
      position: layout.positions.get(id)!,
      selected: id === selected,
      data: { operator, error },
    };
  });
  return (
    <div ref={ref} className="panel graph-canvas">
      {room.width > 0 && (
        <ReactFlow
          aria-label="Operators"
          {...{ nodes, edges, nodeTypes, viewport, ariaLabelConfig, onConnect }}
          onViewportChange={(next) => setMoved({ scene, viewport: next })}
          onNodesChange={(changes) => {
            const chosen = changes.getByType('select').find((change) => change.selected);
            if (!chosen) return;
            setMoved({ scene: sceneAt(chosen.id), viewport });
            onSelect(chosen.id);
          }}
          isValidConnection={({ source, target }) => candidatesFor(target, sketch).includes(source)}
          connectionRadius={CARD.height}
          defaultMarkerColor={null}
          minZoom={0.1}
          maxZoom={1.5}
          panOnScroll
          nodesDraggable={false}
          edgesFocusable={false}
          deleteKeyCode={null}
          panActivationKeyCode={null}
        >
          <Controls position="top-left" orientation="horizontal" showInteractive={false} />
        </ReactFlow>
      )}
    </div>
  );
}
