import { Button, Group, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import { jobActions } from '../../contract/jobs/index.ts';
import { MAX_LIMIT } from '../../contract/list.ts';
import { Allowed, useMay } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { formatCount, sentenceCase } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Page } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { BulkDialog, type BulkChoice } from './bulk-dialog.tsx';
import { jobColumns } from './job-columns.tsx';
import { jobFilterKeys, JobFilters, useJobFilter } from './job-filters.tsx';

const newJob = (
  <Allowed to="edit">
    <Button component={Link} to="/new/job" leftSection={<IconPlus size={14} />}>
      New job
    </Button>
  </Allowed>
);

function NoJobs({ engines }: { engines: string[] | undefined }): ReactNode {
  const down = useApi('server.status', {}).data?.sources.some(
    ({ source, up }) => (source === 'connect' || source === 'flink') && !up,
  );
  const connect = (
    <Button component={Link} to="/connections">
      Go to systems and engines
    </Button>
  );
  if (engines?.length === 0) {
    return (
      <Empty title="No engine yet" action={connect}>
        Add a Kafka Connect cluster, and the connectors on it appear here.
      </Empty>
    );
  }
  if (down) {
    return (
      <Empty title="No jobs are known" action={connect}>
        An engine has not answered, so it may run connectors that Heddle has not seen.
      </Empty>
    );
  }
  return (
    <Empty title="No jobs yet" action={newJob}>
      A job is a connector or a transform that Heddle watches and counts. Create one here, or with{' '}
      <code>heddle apply</code>.
    </Empty>
  );
}

export function JobsPage(): ReactNode {
  const state = useListQuery('status');
  const filter = useJobFilter();
  const query = useApi('jobs.list', { query: { ...state, ...filter } });
  const engines = useApi(
    'engines.list',
    { query: { limit: MAX_LIMIT, type: ['connect', 'flink'] } },
    { refresh: 30_000 },
  ).data?.items.map(({ name }) => name);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [bulk, setBulk] = useState<BulkChoice>();
  const may = useMay();
  const actions =
    selected.size > 0 ? (
      <Group gap="xs" role="group" aria-label="Selected jobs">
        <Text role="status">{formatCount(selected.size)} selected</Text>
        {jobActions.map((action) => (
          <Button key={action} variant="default" onClick={() => setBulk({ action, names: [...selected] })}>
            {sentenceCase(action)}
          </Button>
        ))}
        <Button variant="subtle" onClick={() => setSelected(new Set())}>
          Clear
        </Button>
      </Group>
    ) : (
      <>
        <Allowed to="operate">
          <Button variant="default" onClick={() => setBulk({ action: 'restart', ...filter })}>
            Act on many
          </Button>
        </Allowed>
        {newJob}
      </>
    );
  return (
    <Page title="Jobs" description="What is supposed to run, and whether it does." actions={actions}>
      <List
        label="Jobs"
        state={state}
        query={query}
        columns={jobColumns((engines?.length ?? 0) > 1)}
        rowKey={({ name }) => name}
        selection={may('operate') ? { selected, onChange: setSelected } : undefined}
        toolbar={<JobFilters engines={engines ?? []} />}
        filterKeys={jobFilterKeys}
        empty={<NoJobs engines={engines} />}
      />
      {bulk && (
        <BulkDialog
          initial={bulk}
          onClose={() => setBulk(undefined)}
          onDone={() => {
            setBulk(undefined);
            setSelected(new Set());
          }}
        />
      )}
    </Page>
  );
}
