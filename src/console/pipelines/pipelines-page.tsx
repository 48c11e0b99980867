import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { pipelineStatuses, type Pipeline } from '../../contract/pipelines/pipeline.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { wordOptions } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Page, PageTabs } from '../shared/page.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Quantity, StatusNote } from '../shared/values.tsx';
import { MappingsTab } from './mappings-tab.tsx';
import { SyncBadge } from './pipeline-status.tsx';

const columns: Column<Pipeline>[] = [
  linkedNameColumn('pipelines'),
  {
    header: 'Status',
    sort: 'status',
    cell: ({ status, error }) => (
      <>
        <SyncBadge state={status} />
        <StatusNote error={error} />
      </>
    ),
  },
  { header: 'Source', cell: ({ source }) => source.system },
  { header: 'Target', cell: ({ target }) => target.system },
  { header: 'Tables', sort: 'tableCount', numeric: true, cell: (one) => <Quantity value={one.tableCount} /> },
  { header: 'Changed', sort: 'updateDate', numeric: true, cell: (one) => <Ago time={one.updateDate} /> },
];

function PipelineList(): ReactNode {
  const state = useListQuery('status');
  const status = useUrlChoice('status', pipelineStatuses);
  const query = useApi('pipelines.list', { query: { ...state, status: status && [status] } });
  return (
    <List
      label="Pipelines"
      {...{ state, query, columns }}
      rowKey={({ name }) => name}
      toolbar={
        <UrlSelect name="status" label="Status" unset="Any status" options={wordOptions(pipelineStatuses)} />
      }
      filterKeys={['status']}
      empty={
        <Empty title="No pipelines yet">
          A pipeline copies tables from one PostgreSQL or MySQL database to another, and then follows every
          change.
        </Empty>
      }
    />
  );
}

export function PipelinesPage(): ReactNode {
  const create = (
    <Allowed to="edit">
      <Button component={Link} to="/new/pipeline" leftSection={<IconPlus size={14} />}>
        New pipeline
      </Button>
    </Allowed>
  );
  return (
    <Page title="Pipelines" description="Tables that are kept in step with their source." actions={create}>
      <PageTabs
        tabs={[
          { id: 'pipelines', label: 'Pipelines', content: <PipelineList /> },
          { id: 'mappings', label: 'Table mappings', content: <MappingsTab /> },
        ]}
      />
    </Page>
  );
}
