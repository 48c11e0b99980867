import { Badge, Button, Grid, Group, NativeSelect, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Revision } from '../../contract/resource.ts';
import { useMay } from './allowed.tsx';
import { useApi, useApiMutation } from './api.ts';
import { ConfirmDialog } from './confirm-dialog.tsx';
import type { Column } from './data-table.tsx';
import { Dependents } from './dependents.tsx';
import { DiffView } from './diff-view.tsx';
import type { Kind } from './forms/use-draft.ts';
import { List, usePageQuery } from './list.tsx';
import { Panel } from './page.tsx';
import { Loaded } from './states.tsx';
import { useUrlState } from './url-state.ts';
import { usePreview } from './use-preview.ts';
import { Ago } from './values.tsx';

interface RevisionsProps {
  kind: Kind;
  name: string;
  /** The number of the current revision. */
  latest: number;
  /** Whether other resources may change with it. */
  hasDependents?: boolean;
  /** What a rollback leaves as it is. */
  note?: string;
}

function Diff({ kind, name, from, to }: { kind: Kind; name: string; from: number; to: number }): ReactNode {
  const query = useApi(
    `${kind.collection}.diff`,
    { params: { name }, query: { from, to } },
    { refresh: false },
  );
  return <Loaded query={query}>{({ changes }) => <DiffView changes={changes} />}</Loaded>;
}

function RollbackDialog(props: RevisionsProps & { revision: number; onClose: () => void }): ReactNode {
  const { kind, name, latest, note, revision, onClose } = props;
  const rollback = useApiMutation(`${kind.collection}.rollback`, {
    done: `Rolled ${name} back to revision ${revision}.`,
    onSuccess: onClose,
  });
  const input = { params: { name }, body: { revision }, query: { dryRun: true } };
  const preview = usePreview(`${kind.collection}.rollback`, props.hasDependents ? input : undefined);
  return (
    <ConfirmDialog
      size="lg"
      title={`Roll back to revision ${revision}?`}
      confirmLabel="Roll back"
      mutation={rollback}
      onConfirm={() => rollback.mutate({ params: { name }, body: { revision } })}
      onClose={onClose}
    >
      <Text>
        These changes become revision {latest + 1}. {note}
      </Text>
      <Diff kind={kind} name={name} from={latest} to={revision} />
      <Dependents actions={preview.data?.dependents} />
    </ConfirmDialog>
  );
}

export function RevisionsTab(props: RevisionsProps): ReactNode {
  const { kind, name, latest } = props;
  const state = usePageQuery();
  const [search, change] = useUrlState();
  const [target, setTarget] = useState<number>();
  const mayRollBack = useMay()(kind.permission === 'admin' ? 'admin' : 'edit');
  const query = useApi(`${kind.collection}.revisions`, {
    params: { name },
    query: state,
  });
  const to = Number(search.get('to')) || latest;
  const from = Number(search.get('from')) || Math.max(1, to - 1);
  const compare = (range: { from: number; to: number }): void =>
    change({ from: String(range.from), to: String(range.to), page: search.get('page') });
  const numbers = Array.from({ length: latest }, (_, index) => ({
    value: String(latest - index),
    label: `Revision ${latest - index}`,
  }));
  const columns: Column<Revision>[] = [
    { header: 'Revision', width: 1, cell: ({ revision }) => <b>{revision}</b> },
    {
      header: 'Change',
      cell: ({ reason, by, date }) => (
        <>
          {reason}
          <Text size="xs" c="dimmed">
            <Ago time={date} /> by {by}
          </Text>
        </>
      ),
    },
    {
      header: 'Actions',
      hideHeader: true,
      cell: ({ revision }) => (
        <Group gap={6} justify="flex-end" wrap="nowrap">
          {revision > 1 && (
            <Button
              variant="subtle"
              size="compact-sm"
              aria-label={`Changes of revision ${revision}`}
              onClick={() => compare({ from: revision - 1, to: revision })}
            >
              Changes
            </Button>
          )}
          {revision === latest ? (
            <Badge color="green" w={76}>
              Current
            </Badge>
          ) : (
            mayRollBack && (
              <Button
                variant="default"
                size="compact-sm"
                aria-label={`Roll back to revision ${revision}`}
                onClick={() => setTarget(revision)}
              >
                Roll back
              </Button>
            )
          )}
        </Group>
      ),
    },
  ];
  const pickers = latest > 1 && (
    <>
      <NativeSelect
        size="xs"
        aria-label="From"
        data={numbers}
        value={from}
        onChange={(event) => compare({ from: Number(event.target.value), to })}
      />
      to
      <NativeSelect
        size="xs"
        aria-label="To"
        data={numbers}
        value={to}
        onChange={(event) => compare({ from, to: Number(event.target.value) })}
      />
    </>
  );
  return (
    <Grid>
      <Grid.Col span={{ base: 12, md: 6 }}>
        <List
          label="Revisions"
          state={state}
          query={query}
          searchable={false}
          columns={columns}
          rowKey={({ revision }) => String(revision)}
        />
      </Grid.Col>
      <Grid.Col span={{ base: 12, md: 6 }}>
        <Panel title="Compare" actions={pickers}>
          {latest > 1 ? (
            <Diff kind={kind} name={name} from={from} to={to} />
          ) : (
            <Text c="dimmed">The {kind.noun} has not changed since it was created.</Text>
          )}
        </Panel>
      </Grid.Col>
      {target && <RollbackDialog {...props} revision={target} onClose={() => setTarget(undefined)} />}
    </Grid>
  );
}
