import { Badge, Button, Grid, Group, NativeSelect, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import type { Job } from '../../contract/jobs/job.ts';
import type { Revision } from '../../contract/resource.ts';
import { useApi, useApiMutation } from '../shared/api.ts';
import { ConfirmDialog } from '../shared/confirm-dialog.tsx';
import type { Column } from '../shared/data-table.tsx';
import { DiffView } from '../shared/diff-view.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Panel } from '../shared/page.tsx';
import { Loaded } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { Ago } from '../shared/values.tsx';

function Diff({ name, from, to }: { name: string; from: number; to: number }): ReactNode {
  const query = useApi('jobs.diff', { params: { name }, query: { from, to } }, { refresh: false });
  return <Loaded query={query}>{({ changes }) => <DiffView changes={changes} />}</Loaded>;
}

function RollbackDialog({
  job,
  revision,
  onClose,
}: {
  job: Job;
  revision: number;
  onClose: () => void;
}): ReactNode {
  const { name } = job;
  const rollback = useApiMutation('jobs.rollback', {
    done: `Rolled ${name} back to revision ${revision}.`,
    onSuccess: onClose,
  });
  return (
    <ConfirmDialog
      size="lg"
      title={`Roll back to revision ${revision}?`}
      confirmLabel="Roll back"
      mutation={rollback}
      onConfirm={() => rollback.mutate({ params: { name }, body: { revision } })}
      onClose={onClose}
    >
      <Text>These changes become revision {job.revision + 1}. A paused or stopped job stays so.</Text>
      <Diff name={name} from={job.revision} to={revision} />
    </ConfirmDialog>
  );
}

export function RevisionsTab({ job }: { job: Job }): ReactNode {
  const state = useListQuery();
  const [search, change] = useUrlState();
  const [target, setTarget] = useState<number>();
  const query = useApi('jobs.revisions', {
    params: { name: job.name },
    query: { limit: state.limit, offset: state.offset },
  });
  const to = Number(search.get('to')) || job.revision;
  const from = Number(search.get('from')) || Math.max(1, to - 1);
  const compare = (range: { from: number; to: number }): void =>
    change({ from: String(range.from), to: String(range.to), page: search.get('page') });
  const numbers = Array.from({ length: job.revision }, (_, index) => ({
    value: String(job.revision - index),
    label: `Revision ${job.revision - index}`,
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
          {revision === job.revision ? (
            <Badge color="green" w={76}>
              Current
            </Badge>
          ) : (
            <Button
              variant="default"
              size="compact-sm"
              aria-label={`Roll back to revision ${revision}`}
              onClick={() => setTarget(revision)}
            >
              Roll back
            </Button>
          )}
        </Group>
      ),
    },
  ];
  const pickers = job.revision > 1 && (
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
          {job.revision > 1 ? (
            <Diff name={job.name} from={from} to={to} />
          ) : (
            <Text c="dimmed">The job has not changed since it was created.</Text>
          )}
        </Panel>
      </Grid.Col>
      {target && <RollbackDialog job={job} revision={target} onClose={() => setTarget(undefined)} />}
    </Grid>
  );
}
