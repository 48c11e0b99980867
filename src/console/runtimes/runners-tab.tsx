import { Switch } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Runner } from '../../contract/batch/runtime.ts';
import { useMay } from '../shared/allowed.tsx';
import { useApi, useApiMutation } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { FilterPill } from '../shared/filters.tsx';
import { sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useUrlState } from '../shared/url-state.ts';
import { Muted, StatusBadge, TextLink, type Tone } from '../shared/values.tsx';

const tones: Record<Runner['state'], Tone> = { IDLE: 'blue', BUSY: 'green', OFF: 'gray', OFFLINE: 'red' };

function RunnerSwitch({ name, enabled }: Runner): ReactNode {
  const may = useMay();
  const change = useApiMutation(enabled ? 'runners.disable' : 'runners.enable', {
    done: (runner) =>
      runner.enabled
        ? `Switched ${name} on.`
        : `Switched ${name} off. It finishes the task that it has, and takes no other.`,
    notifyError: true,
  });
  return (
    <Switch
      aria-label={`${name} takes tasks`}
      checked={enabled}
      disabled={!may('operate', null)}
      onChange={() => change.mutate({ params: { name } })}
    />
  );
}

const columns: Column<Runner>[] = [
  {
    header: 'Runner',
    sort: 'name',
    cell: ({ name }) => <span style={{ overflowWrap: 'anywhere' }}>{name}</span>,
  },
  { header: 'Runtime', sort: 'runtime', cell: ({ runtime }) => runtime },
  {
    header: 'State',
    sort: 'state',
    cell: ({ state }) => <StatusBadge tone={tones[state]}>{sentenceCase(state)}</StatusBadge>,
  },
  {
    header: 'Current task',
    width: '30%',
    cell: ({ taskName, instanceId }) =>
      instanceId ? (
        <TextLink to={path('task-instances', instanceId)}>{taskName}</TextLink>
      ) : (
        <Muted>none</Muted>
      ),
  },
  { header: 'Takes tasks', width: 1, cell: (runner) => <RunnerSwitch {...runner} /> },
];

export function RunnersTab(): ReactNode {
  const state = useListQuery('name');
  const runtime = useUrlState()[0].get('runtime') ?? undefined;
  const query = useApi('runners.list', { query: { ...state, runtime } }, { refresh: 2000 });
  return (
    <List
      label="Runners"
      {...{ state, query, columns }}
      rowKey={({ name }) => name}
      toolbar={<FilterPill name="runtime" label="Runtime" />}
      filterKeys={['runtime']}
      empty={
        <Empty title="No runners">
          No task runs until there is one. Start some with <code>heddle runner --runtime NAME</code>.
        </Empty>
      }
    />
  );
}
