import { Button, Group, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { MappingFileFormat, TableMapping } from '../../contract/pipelines/mappings.ts';
import { useApi, useClient } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect } from '../shared/filters.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { saveFile } from '../shared/save-file.ts';
import { Empty, ProblemAlert } from '../shared/states.tsx';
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
  const download = useMutation({
    mutationFn: (format: MappingFileFormat) =>
      saveFile(
        client.download('tableMappings.list', { query: { ...filters, format } }),
        `table-mappings.${format}`,
      ),
  });
  const toolbar = (
    <>
      <UrlSelect name="pipeline" label="Pipeline" unset="Any pipeline" options={useNames('pipelines')} />
      <Group gap="xs" ml="auto">
        {FILES.map(([format, title]) => (
          <Button
            key={format}
            variant="default"
            aria-label={`Download ${title}`}
            leftSection={<IconDownload size={14} />}
            loading={download.isPending && download.variables === format}
            onClick={() => download.mutate(format)}
          >
            {title}
          </Button>
        ))}
      </Group>
    </>
  );
  return (
    <>
      <ProblemAlert error={download.error} />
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
    </>
  );
}
