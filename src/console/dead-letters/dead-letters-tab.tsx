import { Button, Group, SegmentedControl, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { letterStatuses } from '../../contract/dead-letters/letter.ts';
import { useApi } from '../shared/api.ts';
import { useUrlChoice } from '../shared/filters.tsx';
import { formatCount, wordOptions } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Panel } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { path, useOpened, useUrlState } from '../shared/url-state.ts';
import { TextLink } from '../shared/values.tsx';
import { Causes } from './causes.tsx';
import { letterColumns } from './letter-columns.tsx';
import { LetterActionDialog, type LetterAction } from './letter-dialogs.tsx';
import { LetterDrawer } from './letter-drawer.tsx';
import { useLetterVerbs } from './letter-verbs.ts';
import { PastActions } from './past-actions.tsx';

export function DeadLettersTab({ name }: { name: string }): ReactNode {
  const state = useListQuery();
  const [search, change] = useUrlState();
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [action, setAction] = useState<LetterAction>();
  const verbs = useLetterVerbs();
  const status = useUrlChoice('status', letterStatuses) ?? 'OPEN';
  const cause = search.get('cause') ?? undefined;
  const query = useApi('deadLetters.list', {
    params: { name },
    query: { ...state, status: [status], cause },
  });
  const [opened, open] = useOpened('letter');

  // What has left the page, by a filter or by someone else's replay, is no longer chosen.
  const items = query.data?.items.filter(({ id }) => selected.has(id)).map(({ id }) => ({ id })) ?? [];
  if (query.data?.deadLetterTopic === null) {
    return (
      <Panel>
        <Empty title="This job keeps no dead letters">
          <TextLink to={path('jobs', name, 'edit')}>Edit the job</TextLink> to have it go on past bad rows and
          keep them here for replay.
        </Empty>
      </Panel>
    );
  }
  const toolbar = (
    <>
      <SegmentedControl
        aria-label="Status"
        data={wordOptions(letterStatuses)}
        value={status}
        onChange={(next) => change({ status: next === 'OPEN' ? null : next })}
      />
      {cause && (
        <Button variant="subtle" onClick={() => change({ cause: null })}>
          Show every cause
        </Button>
      )}
      {Boolean(query.data?.unread) && (
        <Text c="dimmed">About {formatCount(query.data?.unread ?? 0)} more are still being read.</Text>
      )}
      {items.length > 0 && (
        <Group gap="xs" ml="auto">
          {verbs.map((verb) => (
            <Button key={verb} variant="default" onClick={() => setAction({ verb, letters: { items } })}>
              {verb} {formatCount(items.length)} selected
            </Button>
          ))}
        </Group>
      )}
    </>
  );
  return (
    <>
      <Causes name={name} onAction={setAction} />
      <List
        label="Dead letters"
        state={state}
        query={query}
        columns={letterColumns(open)}
        rowKey={({ id }) => id}
        selection={{ selected, onChange: setSelected }}
        toolbar={toolbar}
        filterKeys={['cause']}
        empty={
          <Empty title={`No ${status.toLowerCase()} dead letters`}>
            {status === 'OPEN'
              ? 'A row that the job cannot take appears here, to be mended and replayed.'
              : 'Choose Open for those that wait.'}
          </Empty>
        }
      />
      <PastActions name={name} />
      <LetterDrawer
        name={name}
        id={opened}
        onClose={() => open(null)}
        onAction={(next) => {
          open(null);
          setAction(next);
        }}
      />
      {action && (
        <LetterActionDialog
          {...action}
          name={name}
          onClose={() => setAction(undefined)}
          onDone={() => {
            setAction(undefined);
            setSelected(new Set());
          }}
        />
      )}
    </>
  );
}
