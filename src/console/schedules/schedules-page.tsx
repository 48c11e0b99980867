import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { Schedule } from '../../contract/batch/schedule.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Page } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { Ago, Muted } from '../shared/values.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';

const columns: Column<Schedule>[] = [
  { ...linkedNameColumn('schedules'), width: '30%' },
  {
    header: 'When',
    cell: ({ words, cron }) => (
      <>
        {words}
        <Text size="xs" c="dimmed" ff="monospace">
          {cron}
        </Text>
      </>
    ),
  },
  {
    header: 'Last tick',
    sort: 'lastTick',
    numeric: true,
    cell: ({ lastTick }) => (lastTick ? <Ago time={lastTick} /> : <Muted>never</Muted>),
  },
  {
    header: 'Next tick',
    numeric: true,
    cell: ({ nextTicks: [next], disabled }) =>
      next && !disabled ? <Ago time={next} /> : <Muted>none</Muted>,
  },
];

export function SchedulesPage(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('schedules.list', { query: state });
  const navigate = useNavigate();
  const create = (
    <DialogButton needs="edit" label="New schedule">
      {(close) => (
        <ScheduleDialog onClose={close} onSaved={(name) => void navigate(path('schedules', name))} />
      )}
    </DialogButton>
  );
  return (
    <Page title="Schedules" description="When tasks start." actions={create}>
      <List
        label="Schedules"
        {...{ state, query, columns }}
        rowKey={({ name }) => name}
        empty={
          <Empty title="No schedules yet">
            Create one, then name it in the tasks that it should start. Until then they run only when asked
            to.
          </Empty>
        }
      />
    </Page>
  );
}
