import { Alert, Badge, List, Loader, Text } from '@mantine/core';
import { IconAlertCircle, IconAlertTriangle } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { pipelineKind, type Pipeline } from '../../contract/pipelines/pipeline.ts';
import { OpenAlerts } from '../alerts/open-alerts.tsx';
import { nodeId } from '../../contract/lineage.ts';
import { LineageButton } from '../lineage/links.tsx';
import { useApi } from '../shared/api.ts';
import { PageTabs, type PageTab } from '../shared/page.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { usePathParam } from '../shared/url-state.ts';
import { DetailsTab } from './details-tab.tsx';
import { PipelineActions } from './pipeline-actions.tsx';
import { SyncBadge } from './pipeline-status.tsx';
import { RejectedTab } from './rejected-tab.tsx';
import { TablesTab } from './tables-tab.tsx';
import { VerifyTab } from './verify-tab.tsx';

function tabsOf(pipeline: Pipeline): PageTab[] {
  const { name, revision } = pipeline;
  const note = 'A paused pipeline stays so.';
  return [
    { id: 'tables', label: 'Tables', content: <TablesTab name={name} /> },
    { id: 'rejected', label: 'Rejected rows', content: <RejectedTab name={name} /> },
    { id: 'verify', label: 'Verify', content: <VerifyTab pipeline={pipeline} /> },
    { id: 'details', label: 'Jobs and settings', content: <DetailsTab pipeline={pipeline} /> },
    {
      id: 'revisions',
      label: 'Revisions',
      content: <RevisionsTab kind={pipelineKind} name={name} latest={revision} note={note} />,
    },
  ];
}

function Badges({ pipeline: { status, settled } }: { pipeline: Pipeline }): ReactNode {
  return (
    <>
      <span role="status" aria-label="Pipeline status" style={{ display: 'flex' }}>
        <SyncBadge state={status} />
      </span>
      {!settled && status !== 'COPYING' && (
        <Badge color="blue" leftSection={<Loader size={10} color="currentColor" />}>
          Applying
        </Badge>
      )}
    </>
  );
}

function Notices({ pipeline: { error, warnings } }: { pipeline: Pipeline }): ReactNode {
  return (
    <>
      {error && (
        <Alert color="red" py="xs" icon={<IconAlertCircle size={18} />}>
          <div className="code">{error}</div>
        </Alert>
      )}
      {warnings.length > 0 && (
        <Alert color="yellow" py="xs" role="note" icon={<IconAlertTriangle size={18} />}>
          <List size="sm" listStyleType="none" p={0} mah={110} tabIndex={0} style={{ overflowY: 'auto' }}>
            {warnings.map((warning) => (
              <List.Item key={warning}>{warning}</List.Item>
            ))}
          </List>
        </Alert>
      )}
    </>
  );
}

export function PipelinePage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi(
    'pipelines.get',
    { params: { name } },
    { refresh: (pipeline) => (pipeline?.settled === false ? 1000 : 3000) },
  );
  return (
    <ResourcePage
      hasRuns
      noun="pipeline"
      {...{ name, query }}
      parent={{ label: 'Pipelines', to: '/pipelines' }}
      badges={(pipeline) => <Badges pipeline={pipeline} />}
      description={({ source, target, description }) => (
        <>
          From {source.system} to {target.system}
          <Text>{description}</Text>
        </>
      )}
      actions={(pipeline) => (
        <>
          {pipeline.jobs
            .filter(({ role }) => role === 'source')
            .map(({ name }) => (
              <LineageButton key={name} focus={nodeId('job', name)} />
            ))}
          <PipelineActions pipeline={pipeline} />
        </>
      )}
    >
      {(pipeline) => (
        <>
          <Notices pipeline={pipeline} />
          <OpenAlerts about={{ pipeline: name }} />
          <PageTabs tabs={tabsOf(pipeline)} />
        </>
      )}
    </ResourcePage>
  );
}
