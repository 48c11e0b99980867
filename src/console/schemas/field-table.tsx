import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { FieldChange, SchemaField } from '../../contract/schemas/schema.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Empty } from '../shared/states.tsx';
import { Muted, StatusBadge } from '../shared/values.tsx';

const code = (text: string | null): ReactNode => <span className="code">{text}</span>;

/** A long path wraps only after a dot. */
function FieldPath({ path }: { path: string }): ReactNode {
  const parts = path.split(/(?<=\.)/);
  return (
    <Text size="xs" ff="monospace">
      {parts.slice(0, -1).map((part, index) => (
        <Muted key={index}>
          {part}
          <wbr />
        </Muted>
      ))}
      <b>{parts.at(-1)}</b>
    </Text>
  );
}

const fieldColumns: Column<SchemaField>[] = [
  {
    header: 'Field',
    width: '45%',
    cell: ({ path, doc }) => (
      <>
        <FieldPath path={path} />
        <Text size="xs" c="dimmed">
          {doc}
        </Text>
      </>
    ),
  },
  { header: 'Type', cell: (field) => code(field.type) },
  { header: 'Default', cell: (field) => code(field.default) },
];

export function FieldTable({ fields }: { fields: SchemaField[] | null }): ReactNode {
  const empty = <Empty title={fields ? 'This schema has no fields' : 'Heddle could not parse this schema'} />;
  return (
    <DataTable
      label="Fields"
      columns={fieldColumns}
      rows={fields ?? []}
      rowKey={({ path, type }) => `${path} ${type}`}
      empty={empty}
    />
  );
}

const badges = {
  add: <StatusBadge tone="green">Added</StatusBadge>,
  remove: <StatusBadge tone="red">Removed</StatusBadge>,
  replace: <StatusBadge tone="yellow">Changed</StatusBadge>,
};

const changeColumns: Column<FieldChange>[] = [
  { header: 'Change', width: 110, cell: ({ op }) => badges[op] },
  { header: 'Field', cell: ({ path }) => <FieldPath path={path} /> },
  { header: 'Before', cell: ({ from }) => code(from) },
  { header: 'After', cell: ({ to }) => code(to) },
];

export function FieldChanges({ changes }: { changes: FieldChange[] | null }): ReactNode {
  const empty = <Empty title={changes ? 'No field differs' : 'The fields could not be compared'} />;
  return (
    <DataTable
      label="Changed fields"
      columns={changeColumns}
      rows={changes ?? []}
      rowKey={({ op, path }) => `${op} ${path}`}
      empty={empty}
    />
  );
}
