import type { ReactNode } from 'react';
import type { FoundField } from '../../contract/schemas/subjects.ts';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { Names } from '../shared/names.tsx';
import { Empty } from '../shared/states.tsx';
import { SubjectLink } from './subject-values.tsx';

const columns: Column<FoundField>[] = [
  { header: 'Field', sort: 'path', width: '30%', cell: ({ path }) => <span className="code">{path}</span> },
  { header: 'Type', sort: 'type', width: '20%', cell: ({ type }) => type },
  {
    header: 'Subject',
    sort: 'subject',
    cell: ({ subject, system }) => <SubjectLink {...{ subject, system }} />,
  },
  {
    header: 'Topics',
    cell: ({ topics, system }) => (
      <Names names={topics} limit={1}>
        {(topic) => <TopicLink {...{ topic, system }} />}
      </Names>
    ),
  },
];

export function FieldList({ system }: { system: string }): ReactNode {
  const state = useListQuery('path');
  const query = useApi('subjects.fields', { query: { ...state, system } }, { refresh: 30_000 });
  return (
    <List
      label="Fields"
      {...{ state, query, columns }}
      rowKey={({ subject, path }) => `${subject} ${path}`}
      empty={<Empty title="No fields yet">Register a schema, and its fields can be searched here.</Empty>}
    />
  );
}
