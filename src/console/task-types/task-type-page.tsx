import { Button, Group, SegmentedControl, Stack, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Link } from 'react-router';
import {
  taskTypeKind,
  type Combination,
  type Mapping,
  type TaskType,
} from '../../contract/batch/task-type.ts';
import { useApi } from '../shared/api.ts';
import { CodeBlock } from '../shared/code-block.tsx';
import type { Column } from '../shared/data-table.tsx';
import { UrlSelect } from '../shared/filters.tsx';
import { formatValue } from '../shared/format.ts';
import { plainSchema } from '../shared/forms/plain-schema.ts';
import { SchemaFields } from '../shared/forms/schema-form.tsx';
import { blankOf } from '../shared/forms/shapes.ts';
import { LocalList } from '../shared/local-list.tsx';
import { PageTabs } from '../shared/page.tsx';
import { ResourcePage } from '../shared/resource-page.tsx';
import { RevisionsTab } from '../shared/revisions-tab.tsx';
import { SideDrawer } from '../shared/side-drawer.tsx';
import { Loaded } from '../shared/states.tsx';
import { useOpened, usePathParam, useUrlState } from '../shared/url-state.ts';
import { Muted } from '../shared/values.tsx';
import { SourceActions } from '../templates/source-actions.tsx';
import { parts, titles } from './parts.ts';
import { useMapping } from './use-mapping.ts';

const keyOf = (combination: Combination): string => parts.map((part) => combination[part] ?? '').join('.');

function titleOf({ sourceType, sourceFormat, targetType, targetFormat, engineType }: Combination): string {
  const ends = [
    [sourceType, sourceFormat],
    [targetType, targetFormat],
  ].map((end) => end.filter(Boolean).join(' '));
  return `${ends.filter(Boolean).join(' → ') || 'No systems'}, on ${engineType}`;
}

function SchemaView({ schema }: Mapping): ReactNode {
  const [asked, show] = useOpened('view');
  const view = asked === 'schema' ? 'JSON Schema' : 'Form';
  const [value, setValue] = useState<unknown>(() => blankOf(plainSchema(schema)));
  return (
    <Stack gap="sm">
      <Group justify="space-between">
        <SegmentedControl
          aria-label="Show as"
          data={['Form', 'JSON Schema']}
          value={view}
          onChange={(next) => show(next === 'Form' ? null : 'schema')}
        />
        {view === 'Form' && (
          <Text size="xs" c="dimmed">
            To try out. Nothing is saved.
          </Text>
        )}
      </Group>
      {view === 'Form' ? (
        <SchemaFields schema={schema} path={[]} value={value} errors={[]} onChange={setValue} />
      ) : (
        <CodeBlock label="JSON Schema" maxHeight={700}>
          {formatValue(schema)}
        </CodeBlock>
      )}
    </Stack>
  );
}

function Mappings({ name, mappings }: TaskType): ReactNode {
  const [search] = useUrlState();
  const [key, show] = useOpened('mapping');
  const opened = mappings.find((one) => keyOf(one) === key);
  const mapping = useMapping(name, opened);
  const columns: Column<Combination>[] = [
    ...parts.map((part) => ({
      header: titles[part],
      sort: part,
      cell: (row: Combination) => row[part] ?? <Muted>none</Muted>,
    })),
    {
      header: 'Actions',
      hideHeader: true,
      width: 1,
      cell: (row) => (
        <Button
          variant="default"
          size="compact-sm"
          aria-label={`Schema of ${titleOf(row)}`}
          onClick={() => show(keyOf(row))}
        >
          Schema
        </Button>
      ),
    },
  ];
  const toolbar = parts.map((part) => {
    const options = [...new Set(mappings.flatMap((one) => one[part] ?? []))];
    return (
      options.length > 1 && (
        <UrlSelect
          key={part}
          name={part}
          label={titles[part]}
          unset={`Any ${titles[part].toLowerCase()}`}
          options={options}
        />
      )
    );
  });
  const rows = mappings.filter((one) => parts.every((part) => (search.get(part) ?? one[part]) === one[part]));
  return (
    <>
      <LocalList label="Mappings" {...{ columns, rows, toolbar }} filterKeys={parts} rowKey={keyOf} />
      {opened && (
        <SideDrawer title={titleOf(opened)} onClose={() => show(null)}>
          <Loaded query={mapping}>{(found) => found && <SchemaView key={keyOf(found)} {...found} />}</Loaded>
        </SideDrawer>
      )}
    </>
  );
}

export function TaskTypePage(): ReactNode {
  const name = usePathParam('name');
  const query = useApi('task-types.get', { params: { name } }, { refresh: false });
  return (
    <ResourcePage
      noun="task type"
      {...{ name, query }}
      parent={{ label: 'Task types', to: '/task-types' }}
      actions={({ builtIn }) => (
        <>
          <Button component={Link} to={`/tasks?type=${encodeURIComponent(name)}`} variant="default">
            Show its tasks
          </Button>
          {!builtIn && <SourceActions kind={taskTypeKind} name={name} />}
        </>
      )}
    >
      {(type) =>
        type.builtIn ? (
          <Mappings {...type} />
        ) : (
          <PageTabs
            tabs={[
              { id: 'mappings', label: 'Mappings', content: <Mappings {...type} /> },
              {
                id: 'revisions',
                label: 'Revisions',
                content: (
                  <RevisionsTab kind={taskTypeKind} name={name} latest={type.revision} hasDependents />
                ),
              },
            ]}
          />
        )
      }
    </ResourcePage>
  );
}
