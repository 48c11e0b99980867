import type { ReactNode } from 'react';
import { taskTypeKind, type Combination, type TaskType } from '../../contract/batch/task-type.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Page } from '../shared/page.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Muted } from '../shared/values.tsx';
import { NewButton } from '../templates/source-actions.tsx';

function partColumn(header: string, part: keyof Combination): Column<TaskType> {
  const cell = ({ mappings }: TaskType): ReactNode =>
    [...new Set(mappings.flatMap((mapping) => mapping[part] ?? []))].join(', ') || <Muted>none</Muted>;
  return { header, cell };
}

const columns: Column<TaskType>[] = [
  { ...linkedNameColumn('task-types'), width: '36%' },
  partColumn('Sources', 'sourceType'),
  partColumn('Targets', 'targetType'),
  partColumn('Engines', 'engineType'),
  { header: 'Mappings', numeric: true, cell: ({ mappings }) => formatCount(mappings.length) },
];

export function TaskTypesPage(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('task-types.list', { query: state }, { refresh: 30_000 });
  return (
    <Page
      title="Task types"
      description="What tasks can do. Each mapping is one combination of systems and formats, with its form."
      actions={<NewButton kind={taskTypeKind} />}
    >
      <List label="Task types" {...{ state, query, columns }} rowKey={({ name }) => name} />
    </Page>
  );
}
