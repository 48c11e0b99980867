import { Alert } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Group } from '../../contract/topics/group.ts';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { useApi } from '../shared/api.ts';
import { formatCount, formatDuration, formatRate } from '../shared/format.ts';
import { Page, PageTabs, Stats } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { Loaded } from '../shared/states.tsx';
import { useTimeRange } from '../shared/time-range.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { Ago, Muted, Quantity } from '../shared/values.tsx';
import { ChartRow } from '../topics/chart-row.tsx';
import { StaleFigures } from '../topics/observed.tsx';
import { listCrumb, useSystem } from '../topics/system.tsx';
import { MemberList, PartitionLags } from './group-tables.tsx';
import { Lag, ProgressBadge, stateInWords, TimeBehind, uncommittedNote } from './group-values.tsx';
import { ResetDialog } from './reset-dialog.tsx';

type Props = { group: Group };

function Headlines({ group }: Props): ReactNode {
  const { catchUpSeconds, consumeRate, members, error } = group;
  return (
    <Stats
      items={[
        { label: 'Lag', value: <Lag of={group} />, note: uncommittedNote(group) || 'records yet to be read' },
        {
          label: 'Time behind',
          value: <TimeBehind of={group} />,
          note: 'the age of the oldest unread record',
        },
        {
          label: 'Read rate',
          value: (
            <Quantity
              value={consumeRate}
              format={formatRate}
              unknownReason="Heddle has not seen two commits yet."
            />
          ),
          note:
            catchUpSeconds === null
              ? 'over the last few minutes'
              : `caught up in about ${formatDuration(catchUpSeconds, 1)} at this pace`,
        },
        {
          label: 'Members',
          value: <Quantity value={members} unknownReason={error} />,
          note: stateInWords(group.state),
        },
      ]}
    />
  );
}

function Trouble({ group: { error, progress, stalledSince } }: Props): ReactNode {
  const stalled = progress === 'STALLED';
  return (
    <>
      {error && (
        <Alert color="yellow" py={6} role="note">
          {error}
        </Alert>
      )}
      {stalledSince && (
        <Alert color={stalled ? 'red' : 'gray'} py={6} role="note">
          Records began to wait <Ago time={stalledSince} />, and no commit has come since.{' '}
          {stalled ? 'The group has members, so one of them may be stuck.' : 'The group has no members.'}
        </Alert>
      )}
    </>
  );
}

function Charts({ group: { group, system } }: Props): ReactNode {
  const range = useTimeRange();
  const query = useApi(
    'groups.series',
    { params: { group }, query: { ...range.query, system } },
    { refresh: false },
  );
  return (
    <ChartRow
      range={range}
      query={query}
      charts={[
        { label: 'Lag', color: 'orange', format: formatCount, value: (point) => point.lag },
        { label: 'Read rate', color: 'teal', format: formatRate, value: (point) => point.consumeRate },
      ]}
    />
  );
}

function Tabs({ group }: Props): ReactNode {
  const overview = (
    <>
      <Headlines group={group} />
      <Charts group={group} />
      <PartitionLags group={group} />
    </>
  );
  const badge = group.members !== null && <Muted>{formatCount(group.members)}</Muted>;
  return (
    <PageTabs
      keep={['system']}
      tabs={[
        { id: 'overview', label: 'Overview', content: overview },
        { id: 'members', label: 'Members', badge, content: <MemberList group={group} /> },
      ]}
    />
  );
}

function GroupView({ name, system }: { name: string; system: string }): ReactNode {
  const query = useApi('groups.get', { params: { group: name }, query: { system } });
  const { data } = query;
  return (
    <Page
      title={name}
      parents={[listCrumb(system, 'Consumer groups', '/groups')]}
      badges={data && <ProgressBadge progress={data.progress} />}
      description={data && `Uses the ${data.type} protocol. Broker ${data.coordinator} coordinates it.`}
      actions={
        data && (
          <DialogButton needs="operate" label="Reset offsets" variant="default" icon={null}>
            {(close) => <ResetDialog group={data} onClose={close} />}
          </DialogButton>
        )
      }
    >
      <Loaded query={query}>
        {(group) => (
          <>
            <StaleFigures observedDate={group.observedDate} />
            <OpenAlerts about={{ group: name, system }} />
            <Trouble group={group} />
            <Tabs group={group} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

export function GroupPage(): ReactNode {
  const which = { name: usePathParam('group'), system: useSystem() };
  return <GroupView key={JSON.stringify(which)} {...which} />;
}
