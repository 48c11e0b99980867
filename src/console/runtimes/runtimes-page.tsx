import { Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { runtimeKind, type Runner, type RuntimeSpec } from '../../contract/batch/runtime.ts';
import { EMBEDDED_ENGINE } from '../../contract/engines.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { useApi } from '../shared/api.ts';
import { defaultRuntime, withBuiltIn } from '../shared/built-in.ts';
import type { Column } from '../shared/data-table.tsx';
import { LocalList } from '../shared/local-list.tsx';
import { Names } from '../shared/names.tsx';
import { Page, PageTabs } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { actionsColumn, nameColumn, type RowAction } from '../shared/resource-columns.tsx';
import {
  DeleteResourceDialog,
  ResourceDialog,
  type ResourceDialogProps,
} from '../shared/resource-dialog.tsx';
import { Loaded } from '../shared/states.tsx';
import { useAll, useNames } from '../shared/use-all.ts';
import { Muted, TextLink } from '../shared/values.tsx';
import { RunnersTab } from './runners-tab.tsx';

type Row = RuntimeSpec & { builtIn?: true };
type Verb = 'Edit' | 'Delete' | 'Declare';

function RuntimeDialog(props: Omit<ResourceDialogProps, 'kind'>): ReactNode {
  const engines = useAll('engines').data?.items.filter(({ type }) => type !== 'connect') ?? [];
  const choices = {
    engine: [EMBEDDED_ENGINE, ...engines.map(({ name }) => name)],
    systems: ['*', ...useNames('systems')],
  };
  return <ResourceDialog kind={runtimeKind} choices={choices} {...props} />;
}

function RunnerCount({ runtime, runners }: { runtime: string; runners: Runner[] }): ReactNode {
  const own = runners.filter((runner) => runner.runtime === runtime);
  if (own.length === 0)
    return (
      <Text c="dimmed">
        None, so its tasks wait. Start <code>heddle runner --runtime {runtime}</code>
      </Text>
    );
  const counts = (['BUSY', 'IDLE', 'OFF', 'OFFLINE'] as const).flatMap((state) => {
    const { length } = own.filter((runner) => runner.state === state);
    return length > 0 ? `${length} ${state.toLowerCase()}` : [];
  });
  return (
    <TextLink to={`/runtimes?tab=runners&runtime=${encodeURIComponent(runtime)}`}>
      {counts.join(', ')}
    </TextLink>
  );
}

function RuntimesTab(): ReactNode {
  const query = useAll('runtimes');
  const runners = useApi('runners.list', { query: { limit: MAX_LIMIT } }).data?.items;
  const [action, setAction] = useState<RowAction<Verb>>();
  const close = (): void => setAction(undefined);
  const columns: Column<Row>[] = [
    nameColumn,
    {
      header: 'Engine',
      cell: ({ engine = EMBEDDED_ENGINE, builtIn }) => (builtIn ? <Muted>any</Muted> : engine),
    },
    {
      header: 'Systems',
      cell: ({ systems }) =>
        systems.includes('*') ? <Muted>all</Muted> : <Names names={systems}>{(name) => name}</Names>,
    },
    {
      header: 'Runners',
      width: '32%',
      cell: ({ name }) => runners && <RunnerCount runtime={name} runners={runners} />,
    },
    actionsColumn<Verb, Row>(
      ({ builtIn }) => (builtIn ? ['Declare'] : ['Edit', 'Delete']),
      setAction,
      undefined,
      'admin',
    ),
  ];
  return (
    <>
      <Loaded query={query}>
        {({ items }) => (
          <LocalList
            label="Runtimes"
            columns={columns}
            rows={withBuiltIn<Row>(items, { ...defaultRuntime, builtIn: true })}
            rowKey={({ name }) => name}
          />
        )}
      </Loaded>
      {action?.verb === 'Declare' && <RuntimeDialog initial={defaultRuntime} onClose={close} />}
      {action?.verb === 'Edit' && <RuntimeDialog name={action.name} onClose={close} />}
      {action?.verb === 'Delete' && (
        <DeleteResourceDialog kind={runtimeKind} name={action.name} onClose={close}>
          {action.name === defaultRuntime.name
            ? 'The built-in one takes its place, which has every system and engine.'
            : 'Its runners get no more tasks. This is refused while a task names it.'}
        </DeleteResourceDialog>
      )}
    </>
  );
}

export function RuntimesPage(): ReactNode {
  return (
    <Page
      title="Runtimes"
      description="Where tasks run, and which systems they may use there."
      actions={
        <DialogButton needs="admin" label="New runtime">
          {(close) => <RuntimeDialog onClose={close} />}
        </DialogButton>
      }
    >
      <PageTabs
        tabs={[
          { id: 'runtimes', label: 'Runtimes', content: <RuntimesTab /> },
          { id: 'runners', label: 'Runners', content: <RunnersTab /> },
        ]}
      />
    </Page>
  );
}
