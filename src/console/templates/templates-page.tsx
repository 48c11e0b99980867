import type { ReactNode } from 'react';
import { templateKind, type Template } from '../../contract/templates.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { formatCount } from '../shared/format.ts';
import { List, useListQuery } from '../shared/list.tsx';
import { Page } from '../shared/page.tsx';
import { linkedNameColumn } from '../shared/resource-columns.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Muted } from '../shared/values.tsx';
import { NewButton } from './source-actions.tsx';

const columns: Column<Template>[] = [
  { ...linkedNameColumn('templates'), width: '36%' },
  {
    header: 'Parameters',
    cell: ({ placeholders }) => placeholders.map(({ name }) => name).join(', ') || <Muted>none</Muted>,
  },
  { header: 'Made from it', sort: 'users', numeric: true, cell: ({ users }) => formatCount(users) },
  {
    header: 'Changed',
    sort: 'updateDate',
    numeric: true,
    cell: ({ builtIn, updateDate }) => !builtIn && <Ago time={updateDate} />,
  },
];

export function TemplatesPage(): ReactNode {
  const state = useListQuery('name');
  const query = useApi('templates.list', { query: state }, { refresh: 30_000 });
  return (
    <Page
      title="Templates"
      description="What many resources have in common, with placeholders for the rest."
      actions={<NewButton kind={templateKind} />}
    >
      <List
        label="Templates"
        {...{ state, query, columns }}
        rowKey={({ name }) => name}
        empty={
          <Empty title="No templates yet">
            Forty connectors that differ by table can be one template and forty sets of parameters.
          </Empty>
        }
      />
    </Page>
  );
}
