import { ActionIcon, Group, Stack, Text } from '@mantine/core';
import { IconArrowUpRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { Lineage, LineageEdge, LineageNode } from '../../contract/lineage.ts';
import { formatCompact } from '../shared/format.ts';
import { GraphCanvas, type GraphEdge, type GraphNode } from '../shared/graph/graph-canvas.tsx';
import { TextLink } from '../shared/values.tsx';
import { lineagePath } from './links.tsx';
import { kinds, NodeStatus, pageOf, placeOf, rateOf } from './node-values.tsx';

const WIDTH = 196;
const [LINE, PADDING] = [20, 7];
/** The end of a long path or a table's name tells more than its start. */
const MOST_CHARACTERS = 24;

function Figures({ node }: { node: LineageNode }): ReactNode {
  const { rowsBad, exact, lag } = node;
  const counts = [rateOf(node), lag !== null && `lag ${formatCompact(lag)}`].filter(Boolean);
  return (
    <Group h={LINE} gap={6} wrap="nowrap" justify="space-between" className="numeric">
      <Text size="xs" c="dimmed" truncate>
        {counts.join(' · ')}
      </Text>
      {Boolean(rowsBad) && (
        <Text size="xs" c="red" fw={550} flex="none">
          {`${exact ? '' : '≈ '}${formatCompact(rowsBad!)} bad`}
        </Text>
      )}
    </Group>
  );
}

function Card({ node, focused }: { node: LineageNode; focused: boolean }): ReactNode {
  const { id, kind, name, status, error } = node;
  const [Icon, page] = [kinds[kind].icon, pageOf(node)];
  const ring = focused
    ? { borderRadius: 7, boxShadow: '0 0 0 2px var(--mantine-color-brand-text)' }
    : undefined;
  return (
    <Stack gap={0} h="100%" px={9} py={PADDING - 1} style={ring} title={error ?? undefined}>
      <Group h={LINE} gap={5} wrap="nowrap" c="dimmed">
        <Icon size={14} style={{ flex: 'none' }} />
        <Text size="xs" c="dimmed" truncate flex={1} title={placeOf(node)}>
          {placeOf(node)}
        </Text>
        {page && (
          <ActionIcon
            size="xs"
            variant="subtle"
            color="gray"
            component={Link}
            to={page}
            aria-label={`Open ${kind} ${name}`}
          >
            <IconArrowUpRight size={14} />
          </ActionIcon>
        )}
      </Group>
      <TextLink to={lineagePath(id)} h={LINE} fw={600} c="var(--mantine-color-text)" truncate title={name}>
        {name.length > MOST_CHARACTERS ? `…${name.slice(1 - MOST_CHARACTERS)}` : name}
      </TextLink>
      {status && (
        <>
          <Group h={LINE} mt={2}>
            <NodeStatus node={node} />
          </Group>
          <Figures node={node} />
        </>
      )}
    </Stack>
  );
}

export function LineageGraph({ nodes, edges, focus }: Lineage): ReactNode {
  const labels = new Map(nodes.map(({ id, kind, name }) => [id, `${kinds[kind].title} ${name}`]));
  const cardOf = (node: LineageNode): GraphNode => ({
    id: node.id,
    label: labels.get(node.id)!,
    width: WIDTH,
    height: (node.status ? 4 : 2) * LINE + 2 * PADDING,
    content: <Card node={node} focused={node.id === focus} />,
  });
  const arrowOf = ({ source, target, kind }: LineageEdge): GraphEdge => ({
    source,
    target,
    description: `${labels.get(source)} ${kind === 'dead-letters' ? 'sends dead letters to' : 'feeds'} ${labels.get(target)}`,
    dashed: kind === 'dead-letters',
  });
  return <GraphCanvas label="Lineage" nodes={nodes.map(cardOf)} edges={edges.map(arrowOf)} around={focus} />;
}
