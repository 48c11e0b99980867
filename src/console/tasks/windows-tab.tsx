import { Badge, Group, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { LoadWindow } from '../../contract/batch/incremental.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { actionsColumn, type RowAction } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { StatusBadge, TextLink } from '../shared/values.tsx';
import { ClearOverrideDialog, SetOverrideDialog } from './override-dialogs.tsx';
import { GroupFilter, useTaskFilter } from './task-filters.tsx';
import { NewTaskButton } from './task-list.tsx';
import { Moment, StepTypeName, WindowEnd } from './window-values.tsx';

type Verb = 'Override' | 'Clear';

const columns: Column<LoadWindow>[] = [
  {
    header: 'Task',
    sort: 'processStepLabel',
    cell: ({ processStepLabel: name, processStepId, loadBatchId, auditTrailId, override }) => (
      <>
        <Group gap={6}>
          <TextLink fw={550} to={`${path('tasks', name)}?tab=window`}>
            {name}
          </TextLink>
          {auditTrailId !== null && <StatusBadge tone="green">Running</StatusBadge>}
          {override && <Badge color="yellow">Overridden</Badge>}
        </Group>
        <Text size="xs" c="dimmed">
          step {processStepId}
          {loadBatchId !== null && ` of batch ${loadBatchId}`}
        </Text>
      </>
    ),
  },
  { header: 'Type', cell: ({ processStepType }) => <StepTypeName type={processStepType} /> },
  { header: 'From', cell: (row) => <Moment>{row.deltaExportTimeStampFrom}</Moment> },
  { header: 'Before', cell: (row) => <WindowEnd of={row} /> },
];

export function WindowsTab(): ReactNode {
  const state = useListQuery('processStepLabel');
  const query = useApi('tasks.windows', { query: { ...state, group: useTaskFilter().group } });
  const [action, setAction] = useState<RowAction<Verb>>();
  const chosen = query.data?.items.find(({ processStepLabel }) => processStepLabel === action?.name);
  const Dialog = action?.verb === 'Clear' ? ClearOverrideDialog : SetOverrideDialog;
  const actions = actionsColumn<Verb, LoadWindow & { name: string }>(
    ({ override }) => (override ? ['Clear', 'Override'] : ['Override']),
    setAction,
  );
  return (
    <>
      <List
        label="Load windows"
        {...{ state, query }}
        columns={[
          ...columns,
          { ...actions, cell: (row) => actions.cell({ ...row, name: row.processStepLabel }) },
        ]}
        rowKey={({ processStepLabel }) => processStepLabel}
        toolbar={<GroupFilter />}
        filterKeys={['group']}
        empty={
          <Empty title="No task loads by window" action={<NewTaskButton />}>
            An external task, or one that is incremental by window, reads from its last success up to its
            start.
          </Empty>
        }
      />
      {chosen && <Dialog of={chosen} onClose={() => setAction(undefined)} />}
    </>
  );
}
