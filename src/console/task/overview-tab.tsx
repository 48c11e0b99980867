import { Alert, Group, SimpleGrid } from '@mantine/core';
import type { ReactNode } from 'react';
import type { InstanceSummary } from '../../contract/batch/instance.ts';
import type { Task } from '../../contract/batch/task.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import { BadRowCount, InstanceLink } from '../instances/instance-list.tsx';
import { InstanceStatusBadge } from '../instances/instance-status.tsx';
import { Datasets } from '../shared/datasets.tsx';
import { formatTime } from '../shared/format.ts';
import { labelTexts } from '../shared/forms/inputs.tsx';
import { Facts, Panel, Stats } from '../shared/page.tsx';
import { Ago, Muted, Quantity, ResourceLink, TextLink } from '../shared/values.tsx';

function instanceFact(instance: InstanceSummary | null): ReactNode {
  return (
    instance && (
      <Group component="span" gap="xs">
        <InstanceLink of={instance} />
        <InstanceStatusBadge status={instance.status} />
      </Group>
    )
  );
}

export function OverviewTab({ task }: { task: Task }): ReactNode {
  const { lastInstance, openInstance, lastSuccessDate, nextTick, incremental, source, target } = task;
  const error = (openInstance ?? lastInstance)?.error;
  const datasets = (list: Task['sourceList']): ReactNode =>
    Object.keys(list).length > 0 && <Datasets list={list} />;
  return (
    <>
      {error && (
        <Alert color="red" title="Why its latest execution failed">
          <span className="code">{error}</span>
        </Alert>
      )}
      <Stats
        items={[
          { label: 'Rows', value: <Quantity value={task.rows} />, note: 'in all its runs' },
          {
            label: 'Bad rows',
            value: <BadRowCount value={task.rowsBad} />,
            note: 'in its runs that succeeded',
          },
          {
            label: 'Last success',
            value: lastSuccessDate ? <Ago time={lastSuccessDate} /> : <Muted>never</Muted>,
            note: lastSuccessDate && formatTime(lastSuccessDate),
          },
          {
            label: 'Next tick',
            value: nextTick ? <Ago time={nextTick} /> : <Muted>none</Muted>,
            note: nextTick && formatTime(nextTick),
          },
        ]}
      />
      <SimpleGrid cols={{ base: 1, md: 2 }}>
        <Panel title="What it does">
          <Facts
            items={{
              Type: <ResourceLink section="task-types" name={task.type} />,
              Source: source && <TextLink to="/connections">{source.system}</TextLink>,
              Reads: datasets(task.sourceList),
              Target: target && <TextLink to="/connections">{target.system}</TextLink>,
              Writes: datasets(task.targetList),
              'Write mode': target?.write,
              Incremental:
                incremental && `by ${incremental.by}${incremental.column ? ` on ${incremental.column}` : ''}`,
              Watermark: task.watermark && <span className="code">{task.watermark}</span>,
              'Limit on bad rows': task.maxBadRows,
              Namespace: task.namespace,
              Labels: labelTexts(task.labels).join(', ') || null,
            }}
          />
        </Panel>
        <Panel title="When and where">
          <Facts
            items={{
              'Open instance': instanceFact(openInstance),
              'Last instance': instanceFact(lastInstance),
              Schedule: <ResourceLink section="schedules" name={task.schedule} />,
              Group: <ResourceLink section="task-groups" name={task.group} />,
              Chain: task.chain,
              Runtime: <TextLink to="/runtimes">{task.runtime ?? DEFAULT_NAME}</TextLink>,
              Engine: task.engine,
              Changed: `${formatTime(task.updateDate)} by ${task.updatedBy}`,
            }}
          />
        </Panel>
      </SimpleGrid>
    </>
  );
}
