import { SimpleGrid } from '@mantine/core';
import { IconPencil } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { scheduleKind, type Schedule, type Tick } from '../../contract/batch/schedule.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount, formatTime } from '../shared/format.ts';
import { List, usePageQuery } from '../shared/list.tsx';
import { Facts, PageTabs, Panel } from '../shared/page.tsx';
import { DialogButton, SwitchableMenu } from '../shared/resource-actions.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { Empty } from '../shared/states.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { Elapsed, TextLink } from '../shared/values.tsx';
import { TaskList } from '../tasks/task-list.tsx';
import { NextTicks } from './next-ticks.tsx';
import { ScheduleDialog } from './schedule-dialog.tsx';

const missedTicks = { all: 'All are run', last: 'The last is run', none: 'None is run' };

const tickColumns: Column<Tick>[] = [
  {
    header: 'Due',
    cell: ({ time }) => (
      <TextLink to={`/tasks?${new URLSearchParams({ tab: 'instances', from: time, to: time }).toString()}`}>
        <span className="numeric">{formatTime(time)}</span>
      </TextLink>
    ),
  },
  {
    header: 'Fired after',
    numeric: true,
    cell: ({ time, fireDate }) => <Elapsed from={time} to={fireDate} />,
  },
  { header: 'Instances', numeric: true, cell: ({ instances }) => formatCount(instances) },
];

function PastTicks({ name }: { name: string }): ReactNode {
  const state = usePageQuery();
  const query = useApi('schedules.ticks', { params: { name }, query: state });
  return (
    <List
      label="Past ticks"
      {...{ state, query }}
      searchable={false}
      columns={tickColumns}
      rowKey={({ time }) => time}
      empty={
        <Empty title="No tick has fired yet">
          Each one appears here, and leads to the instances that it made.
        </Empty>
      }
    />
  );
}

function Details({ schedule }: { schedule: Schedule }): ReactNode {
  const {
    name,
    words,
    cron,
    timeZone = 'UTC',
    catchUp = 'last',
    lastTick,
    nextTicks,
    disabled,
    revision,
  } = schedule;
  return (
    <>
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Panel title="Details">
          <Facts
            items={{
              When: words,
              Cron: cron && <span className="code">{cron}</span>,
              'Time zone': timeZone,
              'Missed ticks': missedTicks[catchUp],
              'Last tick': lastTick && formatTime(lastTick),
            }}
          />
        </Panel>
        <Panel title="Next ticks">
          <NextTicks ticks={disabled ? [] : nextTicks} />
        </Panel>
      </SimpleGrid>
      <PageTabs
        tabs={[
          { id: 'tasks', label: 'Tasks', content: <TaskList scope={{ schedule: name }} /> },
          { id: 'ticks', label: 'Past ticks', content: <PastTicks name={name} /> },
          {
            id: 'revisions',
            label: 'Revisions',
            content: <RevisionsTab kind={scheduleKind} name={name} latest={revision} />,
          },
        ]}
      />
    </>
  );
}

export function SchedulePage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi('schedules.get', { params: { name } });
  const actions = (schedule: Schedule): ReactNode => (
    <>
      <DialogButton needs="edit" label="Edit" icon={<IconPencil size={14} />}>
        {(close) => <ScheduleDialog name={name} onClose={close} />}
      </DialogButton>
      <SwitchableMenu
        kind={scheduleKind}
        resource={schedule}
        whenOff="It has no ticks meanwhile, so none of its tasks starts unless it is run by hand."
        whenDeleted="Its past ticks will no longer be listed. This is refused while a task is on it."
      />
    </>
  );
  return (
    <ResourcePage
      noun="schedule"
      {...{ name, query, actions }}
      parent={{ label: 'Schedules', to: '/schedules' }}
    >
      {(schedule) => <Details schedule={schedule} />}
    </ResourcePage>
  );
}
