import { Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { MappingFileFormat, TableMapping } from '../../contract/pipelines/mappings.ts';
import { useApi, useClient } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { DownloadButton } from '../shared/download-button.tsx';
import { UrlSelect } from '../shared/filters.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Empty } from '../shared/states.tsx';
import { useUrlState } from '../shared/url-state.ts';
import { useNames } from '../shared/use-all.ts';
import { ResourceLink } from '../shared/values.tsx';

const FILES: [MappingFileFormat, string][] = [
  ['csv', 'CSV'],
  ['xlsx', 'Excel'],
];

function tableColumn(side: 'Source' | 'Target'): Column<TableMapping> {
  const cell = (row: TableMapping): ReactNode => (
    <div style={{ overflowWrap: 'anywhere' }}>
      <Text fw={550}>{row[`${side}_Table_Name`]}</Text>
      <Text size="xs" c="dimmed">
        {row[`${side}_System`]}: {[row[`${side}_Database`], row[`${side}_Schema`]].filter(Boolean).join('.')}
      </Text>
    </div>
  );
  return { header: `${side} table`, sort: `${side}_Table_Name`, width: '36%', cell };
}

const columns: Column<TableMapping>[] = [
  tableColumn('Source'),
  tableColumn('Target'),
  {
    header: 'Pipeline',
    sort: 'Pipeline_Task_Name',
    cell: (row) => <ResourceLink section="pipelines" name={row.Pipeline_Task_Name} />,
  },
];

/** A download has what the filters keep, on every page. */
export function MappingsTab(): ReactNode {
  const client = useClient();
  const state = useListQuery('Pipeline_Task_Name');
  const pipeline = useUrlState()[0].get('pipeline');
  const filters = { ...state, ...(pipeline && { pipeline: [pipeline] }) };
  const query = useApi('tableMappings.list', { query: filters }, { refresh: 30_000 });
  const toolbar = (
    <>
      <UrlSelect name="pipeline" label="Pipeline" unset="Any pipeline" options={useNames('pipelines')} />
      <Group gap="xs" ml="auto">
        {FILES.map(([format, title]) => (
          <DownloadButton
            key={format}
            aria-label={`Download ${title}`}
            fileName={`table-mappings.${format}`}
            request={() => client.download('tableMappings.list', { query: { ...filters, format } })}
          >
            {title}
          </DownloadButton>
        ))}
      </Group>
    </>
  );
  return (
    <List
      label="Table mappings"
      {...{ state, query, columns, toolbar }}
      rowKey={(row) => row.Source_Table_ID}
      filterKeys={['pipeline']}
      empty={
        <Empty title="No tables are synced yet">
          Each source table of each pipeline is listed here, with the table that it is written to.
        </Empty>
      }
    />
  );
}
