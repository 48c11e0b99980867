import { Alert, Group, Progress, SimpleGrid, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { openStatuses, type TaskInstance } from '../../contract/batch/instance.ts';
import { runColumns } from '../history/run-list.tsx';
import { landingPath } from '../landing/links.ts';
import { useApi } from '../shared/api.ts';
import { DataTable } from '../shared/data-table.tsx';
import { formatPercent, formatTime, plural, sentenceCase } from '../shared/format.ts';
import { Facts, Page, Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { path, usePathParam } from '../shared/url-state.ts';
import { Ago, Muted, ResourceLink, TextLink } from '../shared/values.tsx';
import { batchRunPath } from '../task/run-dialog.tsx';
import { InstanceActions } from './instance-actions.tsx';
import { InstanceStatusBadge } from './instance-status.tsx';

const OPEN_REFRESH_MS = 1000;

function Notices({
  instance: { status, reason, error, nextAttempt, progress },
}: {
  instance: TaskInstance;
}): ReactNode {
  return (
    <>
      {(reason ?? nextAttempt) && (
        <Alert
          color={status === 'SKIPPED' ? 'gray' : 'yellow'}
          role="note"
          title={openStatuses.includes(status) ? 'What it waits for' : 'Why it did not run'}
        >
          {reason}{' '}
          {nextAttempt && (
            <>
              The next attempt is due <Ago time={nextAttempt} />.
            </>
          )}
        </Alert>
      )}
      {error && (
        <Alert color="red" title="Why its latest execution failed">
          <span className="code">{error}</span>
        </Alert>
      )}
      {progress && (
        <Panel title="Progress">
          <Group justify="space-between" mb={6}>
            <Text>{sentenceCase(progress.phase)}</Text>
            <Text className="numeric">
              {[
                progress.rows !== null && plural(progress.rows, 'row'),
                progress.fraction !== null && formatPercent(progress.fraction),
              ]
                .filter(Boolean)
                .join(' · ')}
            </Text>
          </Group>
          {progress.fraction !== null && (
            <Progress aria-label="Done so far" value={progress.fraction * 100} />
          )}
        </Panel>
      )}
    </>
  );
}

function Details({ instance }: { instance: TaskInstance }): ReactNode {
  const { taskName, group, batchRun, range, startDate, endDate, file, sourcePath, targetPath } = instance;
  return (
    <Facts
      items={{
        Task: <ResourceLink section="tasks" name={taskName} />,
        Group: group && (
          <>
            <ResourceLink section="task-groups" name={group} />
            {batchRun && (
              <>
                {' '}
                · <TextLink to={batchRunPath(group, batchRun)}>steps of this batch run</TextLink>
              </>
            )}
          </>
        ),
        'Logical time': formatTime(instance.logicalTime),
        'Reads from': range && formatTime(range.from),
        'Reads up to': range && formatTime(range.before),
        Schedule: instance.schedule,
        Made: `${formatTime(instance.createDate)} by ${instance.submitBy}`,
        Started: startDate && formatTime(startDate),
        Ended: endDate && formatTime(endDate),
        Runner: instance.runner,
        Asset: file && (
          <TextLink to={landingPath('assets', { asset: file.assetId })}>{file.fileName}</TextLink>
        ),
        'Source file': sourcePath && <span className="code">{sourcePath}</span>,
        'Target file': targetPath && <span className="code">{targetPath}</span>,
      }}
    />
  );
}

function Comments({ comments }: Pick<TaskInstance, 'comments'>): ReactNode {
  if (comments.length === 0) return <Text c="dimmed">Nobody has retried, canceled or marked it.</Text>;
  return (
    <Stack component="ol" gap="xs" m={0} p={0} style={{ listStyle: 'none', overflowWrap: 'anywhere' }}>
      {comments.map(({ date, by, action, comment }, index) => (
        <li key={index}>
          {sentenceCase(action)}{' '}
          <Muted>
            by {by}, <Ago time={date} />
          </Muted>
          {comment && <Text style={{ whiteSpace: 'pre-wrap' }}>{comment}</Text>}
        </li>
      ))}
    </Stack>
  );
}

function Executions({ instance: { id, status, executions } }: { instance: TaskInstance }): ReactNode {
  const query = useApi(
    'history.list',
    { query: { instanceId: id, sort: 'startDate' } },
    // It may have ended since the last answer, which must not be left showing as running.
    {
      refresh: (runs) =>
        openStatuses.includes(status) ||
        runs?.total !== executions.length ||
        runs.items.some((run) => run.status === 'RUNNING')
          ? OPEN_REFRESH_MS
          : 10_000,
    },
  );
  return (
    <Panel flush title="Executions">
      <Loaded query={query}>
        {({ items }) => (
          <DataTable
            label="Executions"
            columns={runColumns}
            rows={items}
            rowKey={(run) => run.id}
            empty={
              <Empty title="It has not been tried">
                Each attempt appears here, and leads to its log and bad rows.
              </Empty>
            }
          />
        )}
      </Loaded>
    </Panel>
  );
}

export function InstancePage(): ReactNode {
  const query = useApi(
    'task-instances.get',
    { params: { id: usePathParam('id') } },
    { refresh: (latest) => (latest && openStatuses.includes(latest.status) ? OPEN_REFRESH_MS : 4000) },
  );
  const { data } = query;
  const task = data ? [{ label: data.taskName, to: `${path('tasks', data.taskName)}?tab=instances` }] : [];
  return (
    <Page
      title={data ? `Instance for ${formatTime(data.logicalTime)}` : 'Instance'}
      parents={[{ label: 'Tasks', to: '/tasks' }, ...task]}
      badges={
        data && (
          <span role="status" aria-label="Instance status" style={{ display: 'flex' }}>
            <InstanceStatusBadge status={data.status} />
          </span>
        )
      }
      actions={data && <InstanceActions instance={data} />}
    >
      <Loaded query={query}>
        {(instance) => (
          <>
            <Notices instance={instance} />
            <SimpleGrid cols={{ base: 1, md: 2 }}>
              <Panel title="Details">
                <Details instance={instance} />
              </Panel>
              <Panel title="Operators’ actions">
                <Comments comments={instance.comments} />
              </Panel>
            </SimpleGrid>
            <Executions instance={instance} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
