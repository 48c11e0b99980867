import { Alert, Button } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Topic } from '../../contract/topics/topic.ts';
import { nodeId } from '../../contract/lineage.ts';
import { LineageButton } from '../lineage/links.tsx';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { formatCount } from '../shared/format.ts';
import { Page, PageTabs, type PageTab } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { usePathParam, useUrlState } from '../shared/url-state.ts';
import { Ago, Muted } from '../shared/values.tsx';
import { DescribeDialog } from './change-dialogs.tsx';
import { DeleteTopicDialog } from './delete-topic-dialog.tsx';
import { StaleFigures } from './observed.tsx';
import { OverviewTab } from './overview-tab.tsx';
import { PartitionsTab } from './partitions-tab.tsx';
import { RecordsTab } from './records/records-tab.tsx';
import { SchemaTab } from './schema-tab.tsx';
import { SettingsTab } from './settings-tab.tsx';
import { listCrumb, useSystem } from './system.tsx';
import { PartitionTrouble, TopicStatusBadge } from './topic-values.tsx';

function tabsOf(topic: Topic): PageTab[] {
  const count = (number = 0): ReactNode => number > 0 && <Muted>{formatCount(number)}</Muted>;
  const tabs = [
    { id: 'overview', label: 'Overview', content: <OverviewTab topic={topic} /> },
    { id: 'records', label: 'Records', content: <RecordsTab topic={topic} /> },
    {
      id: 'partitions',
      label: 'Partitions',
      badge: count(topic.partitions),
      content: <PartitionsTab topic={topic} />,
    },
    { id: 'schema', label: 'Schema', content: <SchemaTab topic={topic} /> },
    {
      id: 'settings',
      label: 'Settings',
      badge: count(topic.settings?.length),
      content: <SettingsTab topic={topic} />,
    },
  ];
  return topic.topicStatus === 'DELETED'
    ? tabs.filter(({ id }) => id !== 'records' && id !== 'schema')
    : tabs;
}

function TopicView({ name, system, topicId }: { name: string; system: string; topicId?: string }): ReactNode {
  const query = useApi('topics.get', { params: { topic: name }, query: { system, topicId } });
  const [dialog, setDialog] = useState<'describe' | 'delete'>();
  const close = (): void => setDialog(undefined);
  const live = query.data?.topicStatus === 'DELETED' ? undefined : query.data;
  return (
    <Page
      title={name}
      namespace={query.data?.namespace}
      parents={[listCrumb(system, 'Topics', '/topics')]}
      description={query.data?.description}
      badges={
        <>
          {query.data && <TopicStatusBadge of={query.data} />}
          {live && <PartitionTrouble of={live} />}
        </>
      }
      actions={
        live && (
          <>
            <LineageButton focus={nodeId('topic', name, system)} />
            <Allowed to="edit">
              <Button variant="default" onClick={() => setDialog('describe')}>
                Edit details
              </Button>
              <Button variant="default" c="red" onClick={() => setDialog('delete')}>
                Delete
              </Button>
            </Allowed>
          </>
        )
      }
    >
      <Loaded query={query}>
        {(topic) => (
          <>
            {live ? (
              <StaleFigures observedDate={topic.observedDate} />
            ) : (
              <Alert color="gray" py={6} role="note">
                This topic was found deleted <Ago time={topic.topicDeleteDate} />. This is what Heddle last
                knew of it.
              </Alert>
            )}
            {live && <OpenAlerts about={{ topic: name, system }} />}
            <PageTabs tabs={tabsOf(topic)} keep={['system', 'topicId']} />
          </>
        )}
      </Loaded>
      {live && dialog === 'describe' && <DescribeDialog topic={live} onClose={close} />}
      {live && dialog === 'delete' && <DeleteTopicDialog topic={live} onClose={close} />}
    </Page>
  );
}

export function TopicPage(): ReactNode {
  const [search] = useUrlState();
  const which = {
    name: usePathParam('topic'),
    system: useSystem(),
    topicId: search.get('topicId') ?? undefined,
  };
  return <TopicView key={JSON.stringify(which)} {...which} />;
}
