import { Button, Text } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import type { SchemaType } from '../../contract/schemas/schema.ts';
import type { SubjectSummary } from '../../contract/schemas/subjects.ts';
import { Allowed } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import type { Column } from '../shared/data-table.tsx';
import { TopicLink } from '../shared/datasets.tsx';
import { UrlSelect, useUrlChoice } from '../shared/filters.tsx';
import { List, useListQuery } from '../shared/list.tsx';
import { PageTabs } from '../shared/page.tsx';
import { Empty } from '../shared/states.tsx';
import { Ago, Quantity, Unknown } from '../shared/values.tsx';
import { Names } from '../shared/names.tsx';
import { SystemPage } from '../topics/system.tsx';
import { FieldList } from './field-list.tsx';
import { RegisterDialog } from './register-dialog.tsx';
import { NoRegistry, SubjectLink, typeLabels } from './subject-values.tsx';

const NOT_READ = 'Its latest version has not been read yet.';

const columns: Column<SubjectSummary>[] = [
  {
    header: 'Subject',
    sort: 'subject',
    width: '36%',
    cell: ({ subject, system, recordName }) => (
      <>
        <Text inherit fw={550} miw={180} component="div">
          <SubjectLink {...{ subject, system }} />
        </Text>
        <Text size="xs" c="dimmed">
          {recordName !== subject && recordName}
        </Text>
      </>
    ),
  },
  {
    header: 'Type',
    sort: 'type',
    width: 130,
    cell: ({ type }) =>
      type ? <span style={{ whiteSpace: 'nowrap' }}>{typeLabels[type]}</span> : <Unknown reason={NOT_READ} />,
  },
  {
    header: 'Topics',
    width: '26%',
    cell: ({ topics, system }) => (
      <Names names={[...new Set(topics.map(({ topic }) => topic))]} limit={1}>
        {(topic) => <TopicLink {...{ topic, system }} />}
      </Names>
    ),
  },
  {
    header: 'Version',
    sort: 'version',
    numeric: true,
    cell: (row) => <Quantity value={row.version} format={String} unknownReason={NOT_READ} />,
  },
  {
    header: 'Schema id',
    sort: 'schemaId',
    numeric: true,
    cell: (row) => <Quantity value={row.schemaId} format={String} unknownReason={NOT_READ} />,
  },
  { header: 'Version seen', sort: 'updateDate', numeric: true, cell: (row) => <Ago time={row.updateDate} /> },
];

function SubjectList({ system }: { system: string }): ReactNode {
  const state = useListQuery('subject');
  const type = useUrlChoice('type', Object.keys(typeLabels) as SchemaType[]);
  const query = useApi('subjects.list', { query: { ...state, system, type } });
  const options = Object.entries(typeLabels).map(([value, label]) => ({ value, label }));
  return (
    <List
      label="Subjects"
      {...{ state, query, columns }}
      rowKey={({ subject }) => subject}
      toolbar={<UrlSelect name="type" label="Type" unset="Any type" options={options} />}
      filterKeys={['type']}
      empty={<Empty title="No subjects yet">Register a schema here, or let a producer do it.</Empty>}
    />
  );
}

export function SubjectsPage(): ReactNode {
  const [registering, setRegistering] = useState(false);
  const register = (
    <Allowed to="edit">
      <Button leftSection={<IconPlus size={14} />} onClick={() => setRegistering(true)}>
        New subject
      </Button>
    </Allowed>
  );
  return (
    <SystemPage
      title="Schemas"
      description="The registry's subjects, and the topics that use them."
      actions={({ config }) => config.registry && register}
    >
      {({ name, config }) => (
        <>
          {config.registry ? (
            <PageTabs
              keep={['system']}
              tabs={[
                { id: 'subjects', label: 'Subjects', content: <SubjectList key={name} system={name} /> },
                { id: 'fields', label: 'Fields', content: <FieldList key={name} system={name} /> },
              ]}
            />
          ) : (
            <NoRegistry />
          )}
          {registering && <RegisterDialog system={name} onClose={() => setRegistering(false)} />}
        </>
      )}
    </SystemPage>
  );
}
