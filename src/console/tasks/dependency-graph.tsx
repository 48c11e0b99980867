import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import type { TaskGroup } from '../../contract/batch/group.ts';
import type { Task } from '../../contract/batch/task.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { StatusLegend, StatusMark } from '../instances/instance-status.tsx';
import { useApi } from '../shared/api.ts';
import { formatCount, plural, sentenceCase } from '../shared/format.ts';
import { GraphCanvas, type GraphEdge, type GraphNode } from '../shared/graph/graph-canvas.tsx';
import { reachable } from '../shared/graph/layout.ts';
import { Marks } from '../shared/resource-columns.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { path } from '../shared/url-state.ts';
import { useAll } from '../shared/use-all.ts';
import { TextLink } from '../shared/values.tsx';

const [WIDTH, LINE, PADDING] = [202, 24, 8];
const MOST_LINES = 5;
/** A card that has no room for all its tasks shows those that need a look. */
const URGENCY: Task['status'][] = [
  'FAILED',
  'RETRYING',
  'RUNNING',
  'QUEUED',
  'CANCELED',
  'SKIPPED',
  'SUCCEEDED',
  null,
];

function Line({ children }: { children: ReactNode }): ReactNode {
  return (
    <Group h={LINE} gap={6} wrap="nowrap">
      {children}
    </Group>
  );
}

function TaskLine({ name, status, chain, disabled }: Task): ReactNode {
  return (
    <Line>
      <StatusMark status={status} label={status ? sentenceCase(status) : 'Never run'} />
      <TextLink to={path('tasks', name)} truncate c="var(--mantine-color-text)" title={name}>
        {name}
      </TextLink>
      <Marks disabled={disabled} />
      {chain && (
        <Text size="xs" c="dimmed" ml="auto" maw="35%" flex="none" truncate title={`Chain ${chain}`}>
          {chain}
        </Text>
      )}
    </Line>
  );
}

function nodeOf({ name, disabled, tasks: count }: TaskGroup, tasks: Task[]): GraphNode {
  const own = tasks
    .filter(({ group }) => group === name)
    .toSorted((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));
  const shown = own.slice(0, count > MOST_LINES ? MOST_LINES - 1 : MOST_LINES);
  const rest =
    count === 0 ? 'no tasks' : count > shown.length && `and ${formatCount(count - shown.length)} more`;
  const content = (
    <div style={{ padding: `${PADDING - 1}px 10px` }}>
      <Line>
        <TextLink to={path('task-groups', name)} fw={600} truncate title={name}>
          {name}
        </TextLink>
        <Marks disabled={disabled} />
      </Line>
      {shown.map((task) => (
        <TaskLine key={task.name} {...task} />
      ))}
      {rest && (
        <Line>
          <Text size="xs" c="dimmed">
            {rest}
          </Text>
        </Line>
      )}
    </div>
  );
  const height = (1 + shown.length + (rest ? 1 : 0)) * LINE + 2 * PADDING;
  return { id: name, label: `${name}, ${plural(count, 'task')}`, width: WIDTH, height, content };
}

function edgesOf({ name, dependsOn = [] }: TaskGroup): GraphEdge[] {
  return dependsOn.map(({ group, on }) => ({
    source: group,
    target: name,
    description: `${name} waits for ${group}${on === 'chain' ? ', by chain' : ''}`,
    ...(on === 'chain' && { label: 'chain', dashed: true }),
  }));
}

function Graph({ groups, around }: { groups: TaskGroup[]; around?: string }): ReactNode {
  const query = useApi('tasks.list', { query: { limit: MAX_LIMIT, sort: 'group' } });
  const all = groups.flatMap(edgesOf);
  const linked =
    around && new Set([...reachable(around, all, ['source']), ...reachable(around, all, ['target'])]);
  const shown = (name: string): boolean => !linked || linked.has(name);
  return (
    <Loaded query={query}>
      {({ items, total }) => (
        <>
          <GraphCanvas
            label="Dependencies of task groups"
            nodes={groups.filter(({ name }) => shown(name)).map((group) => nodeOf(group, items))}
            edges={all.filter(({ source, target }) => shown(source) && shown(target))}
          />
          <StatusLegend />
          <Text size="xs" c="dimmed">
            An arrow leads to the group that waits. Drag to see more. Tasks without a group are left out.
            {total > items.length &&
              ` Only the first ${formatCount(items.length)} of ${plural(total, 'task')} are named.`}
          </Text>
        </>
      )}
    </Loaded>
  );
}

/** Every group, or one with all that it waits for and all that wait for it. */
export function DependencyGraph({ around }: { around?: string }): ReactNode {
  const action = (
    <Button component={Link} to="/task-groups">
      Go to the task groups
    </Button>
  );
  return (
    <Loaded query={useAll('task-groups')}>
      {({ items }) =>
        items.some(({ name }) => name === (around ?? name)) ? (
          <Graph groups={items} around={around} />
        ) : (
          <div className="panel">
            <Empty title={around ? `There is no task group ${around}` : 'No task groups yet'} action={action}>
              Put tasks in groups, and say which group waits for which.
            </Empty>
          </div>
        )
      }
    </Loaded>
  );
}
