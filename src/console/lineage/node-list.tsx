import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { healths, nodeKinds, type GraphQuery, type LineageNode } from '../../contract/lineage.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Quantity, StatusNote, TextLink } from '../shared/values.tsx';
import { lineagePath } from './links.tsx';
import { kinds, NodeStatus, pageOf, placeOf, rateOf } from './node-values.tsx';

const moves = ({ kind }: LineageNode): boolean => kind === 'job' || kind === 'task';

const columns: Column<LineageNode>[] = [
  {
    header: 'Name',
    sort: 'name',
    width: '34%',
    cell: ({ id, name }) => (
      <TextLink to={lineagePath(id)} fw={550}>
        {name}
      </TextLink>
    ),
  },
  {
    header: 'Kind',
    sort: 'kind',
    cell: (node) => {
      const page = pageOf(node);
      return page ? (
        <TextLink to={page} title={`Open the page of ${node.name}`}>
          {placeOf(node)}
        </TextLink>
      ) : (
        placeOf(node)
      );
    },
  },
  {
    header: 'Status',
    sort: 'health',
    cell: (node) => (
      <>
        <NodeStatus node={node} />
        <StatusNote error={node.error} />
      </>
    ),
  },
  { header: 'Rate', sort: 'rate', numeric: true, cell: rateOf },
  {
    header: 'Bad rows',
    sort: 'rowsBad',
    numeric: true,
    cell: (node) =>
      (moves(node) || node.rowsBad !== null) && (
        <Text span inherit c={node.rowsBad ? 'red' : undefined}>
          <Quantity value={node.rowsBad} estimate={!node.exact && 'Its own page says why.'} />
        </Text>
      ),
  },
  { header: 'Lag', sort: 'lag', numeric: true, cell: ({ lag }) => lag !== null && <Quantity value={lag} /> },
];

const distance: Column<LineageNode> = {
  header: 'Distance',
  sort: 'distance',
  cell: (node) =>
    node.distance ? `${Math.abs(node.distance)} ${node.distance < 0 ? 'up' : 'down'}` : 'focus',
};

/** Every node of the graph, or of its part in focus, however many there are. */
export function NodeList({ scope }: { scope: GraphQuery }): ReactNode {
  const state = useListQuery('health');
  const filter = { kind: useUrlChoice('kind', nodeKinds), health: useUrlChoice('health', healths) };
  const query = useApi('lineage.nodes', { query: { ...scope, ...state, ...filter } });
  const toolbar = (
    <>
      <UrlSelect
        name="kind"
        label="Kind"
        unset="Any kind"
        options={nodeKinds.map((value) => ({ value, label: kinds[value].title }))}
      />
      <UrlSelect
        name="health"
        label="Health"
        unset="Any health"
        options={healths.map((value) => ({ value, label: value === 'ok' ? 'OK' : sentenceCase(value) }))}
      />
    </>
  );
  return (
    <List
      label="Nodes"
      {...{ state, query, toolbar }}
      columns={scope.focus ? [...columns, distance] : columns}
      rowKey={({ id }) => id}
      filterKeys={['kind', 'health']}
    />
  );
}
