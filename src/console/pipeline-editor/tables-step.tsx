import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { DatabaseTable } from '../../contract/pipelines/databases.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { useListQuery } from '../shared/list.tsx';
import { LocalList } from '../shared/local-list.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { useAll } from '../shared/use-all.ts';
import { Quantity, StatusBadge } from '../shared/values.tsx';
import { PatternRules } from './pattern-rules.tsx';
import { listedOf, withChosen } from './rules.ts';
import type { StepProps } from './steps.ts';
import { useTables } from './use-tables.ts';

const columns: Column<DatabaseTable>[] = [
  {
    header: 'Table',
    sort: 'table',
    cell: ({ table }) => <Text style={{ overflowWrap: 'anywhere' }}>{table}</Text>,
  },
  {
    header: 'Primary key',
    cell: ({ primaryKey }) => primaryKey.join(', ') || <StatusBadge tone="red">None</StatusBadge>,
  },
  { header: 'Columns', numeric: true, cell: (table) => table.columns.length },
  {
    header: 'Rows',
    sort: 'estimatedRows',
    numeric: true,
    cell: ({ estimatedRows }) => <Quantity value={estimatedRows} estimate="The database's own guess." />,
  },
];

function TablePicker({ spec, onChange, catalog }: StepProps & { catalog: DatabaseTable[] }): ReactNode {
  const systems = useAll('systems').data?.items;
  const [source, target] = [spec.source, spec.target].map((end) =>
    systems?.find(({ name }) => name === end.system),
  );
  const selected = new Set(listedOf(spec.tables, catalog).flatMap(({ table }) => table?.table ?? []));
  const choose = (chosen: ReadonlySet<string>): void =>
    onChange({ ...spec, tables: withChosen(spec.tables, chosen, catalog, { source, target }) });
  const q = useListQuery().q?.toLowerCase() ?? '';
  const found = catalog.filter(({ table }) => table.toLowerCase().includes(q));
  const fit = found.filter(({ primaryKey }) => primaryKey.length > 0).map(({ table }) => table);
  const toolbar = (
    <>
      <Button
        variant="default"
        disabled={fit.every((table) => selected.has(table))}
        onClick={() => choose(new Set([...selected, ...fit]))}
      >
        Select all {formatCount(fit.length)}
        {fit.length < found.length && ' with a key'}
      </Button>
      <Button variant="default" disabled={selected.size === 0} onClick={() => choose(new Set())}>
        Select none
      </Button>
      <Group ml="auto" role="status">
        {formatCount(selected.size)} of {formatCount(catalog.length)} selected
        {spec.tables.some(({ pattern }) => pattern) && ', beside the patterns'}
      </Group>
    </>
  );
  return (
    <LocalList
      label="Source tables"
      rows={catalog}
      rowKey={({ table }) => table}
      searchText={({ table }) => table}
      selection={{ selected, onChange: choose }}
      {...{ columns, toolbar }}
      empty={
        <Empty title={`${spec.source.system} has no tables that its user can see`}>
          Grant its user SELECT on them, or add a pattern for tables that are still to come.
        </Empty>
      }
    />
  );
}

export function TablesStep(props: StepProps): ReactNode {
  return (
    <>
      <Loaded query={useTables(props.spec.source.system)}>
        {(catalog) => <TablePicker {...props} catalog={catalog} />}
      </Loaded>
      <PatternRules {...props} />
    </>
  );
}
