import type { ReactNode } from 'react';
import type { FieldChange, SchemaField } from '../../contract/schemas/schema.ts';
import { DataTable, type Column } from '../shared/data-table.tsx';
import { Empty } from '../shared/states.tsx';
import { Muted, StatusBadge } from '../shared/values.tsx';

const code = (text: string | null): ReactNode => <span className="code">{text}</span>;

function FieldPath({ path }: { path: string }): ReactNode {
  const leaf = path.lastIndexOf('.') + 1;
  return (
    <span className="code">
      <Muted>{path.slice(0, leaf)}</Muted>
      <b>{path.slice(leaf)}</b>
    </span>
  );
}

const fieldColumns: Column<SchemaField>[] = [
  { header: 'Field', cell: ({ path }) => <FieldPath path={path} /> },
  { header: 'Type', cell: (field) => code(field.type) },
  { header: 'Default', cell: (field) => code(field.default) },
  { header: 'Description', cell: (field) => field.doc },
];

export function FieldTable({ fields }: { fields: SchemaField[] | null }): ReactNode {
  const columns = fieldColumns.filter(
    ({ header }) => header !== 'Description' || fields?.some(({ doc }) => doc),
  );
  const empty = <Empty title={fields ? 'This schema has no fields' : 'Heddle could not parse this schema'} />;
  return (
    <DataTable
      label="Fields"
      columns={columns}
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
