import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { directions, type GraphQuery, type Lineage } from '../../contract/lineage.ts';
import { statusOf, useApi } from '../shared/api.ts';
import { UrlSelect, useUrlChoice, ViewButton } from '../shared/filters.tsx';
import { formatCount, plural } from '../shared/format.ts';
import { Page } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { LineageGraph } from './lineage-graph.tsx';
import { NodeList } from './node-list.tsx';
import { NodeSearch } from './node-search.tsx';
import { NodeStatus, pageOf, placeOf } from './node-values.tsx';

/** More cards than this cannot be read, so the page costs the same however large the graph is. The list has the rest. */
const MOST_DRAWN = 48;
const DEPTHS = ['1', '2', '4', '6', '10'];
const VIEWS = [
  [undefined, 'Both ways'],
  ['upstream', 'What feeds it'],
  ['downstream', 'What breaks if it stops'],
] as const;

function useScope(): GraphQuery {
  const [search] = useUrlState();
  const [direction, depth] = [useUrlChoice('direction', directions), useUrlChoice('depth', DEPTHS)];
  const focus = search.get('focus');
  return focus ? { focus, direction, depth: depth === undefined ? undefined : Number(depth) } : {};
}

function Reach({ scope, page }: { scope: GraphQuery; page: string | undefined }): ReactNode {
  const [, change] = useUrlState();
  const options = DEPTHS.map((value) => ({ value, label: `Up to ${plural(Number(value), 'step')}` }));
  return (
    <Group gap="xs">
      <Button.Group aria-label="Direction">
        {VIEWS.map(([direction, label]) => (
          <ViewButton
            key={label}
            active={scope.direction === direction}
            onClick={() => change({ direction })}
          >
            {label}
          </ViewButton>
        ))}
      </Button.Group>
      <UrlSelect name="depth" label="Depth" unset="Any distance" options={options} />
      {page && (
        <Button variant="default" ml="auto" component={Link} to={page}>
          Open its page
        </Button>
      )}
    </Group>
  );
}

function noteOf({ nodes, focus, total }: Lineage): string {
  const share = `${formatCount(nodes.length)} of ${plural(total, 'node')} are drawn`;
  if (nodes.length === 0)
    return 'Nothing is linked, or too much to draw at once. Choose a name to focus on it.';
  if (nodes.length === total)
    return 'Choose a name to focus on it. Drag to see more. A dashed arrow carries dead letters.';
  return `${share}: ${focus ? 'some at each distance' : 'whole chains'}, first those that need a look. The list has all. Choose a name to focus on it.`;
}

function Drawing({ graph }: { graph: Lineage }): ReactNode {
  if (graph.total === 0) {
    return (
      <div className="panel">
        <Empty title="Nothing reads or writes anything yet">
          Jobs, tasks and topics show here as they are made, with the tables and files between them.
        </Empty>
      </div>
    );
  }
  return (
    <>
      {graph.nodes.length > 0 && <LineageGraph {...graph} />}
      <Text size="xs" c="dimmed">
        {noteOf(graph)}
      </Text>
    </>
  );
}

export function LineagePage(): ReactNode {
  const scope = useScope();
  const query = useApi('lineage.get', { query: { ...scope, limit: MOST_DRAWN } });
  const { data, error } = query;
  const node = statusOf(error) === 404 ? undefined : data?.nodes.find(({ id }) => id === data.focus);
  return (
    <Page
      title={node?.name ?? 'Lineage'}
      parents={scope.focus ? [{ label: 'Lineage', to: '/lineage' }] : undefined}
      badges={node && <NodeStatus node={node} />}
      description={node ? placeOf(node) : 'What feeds what, and what breaks if it stops.'}
      actions={<NodeSearch key={scope.focus} />}
    >
      {node && <Reach scope={scope} page={pageOf(node)} />}
      <Loaded query={query}>
        {(graph) => (
          <>
            <Drawing graph={graph} />
            {graph.total > 0 && <NodeList scope={scope} />}
          </>
        )}
      </Loaded>
    </Page>
  );
}
