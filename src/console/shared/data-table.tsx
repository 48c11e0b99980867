import { Checkbox, Table, UnstyledButton, VisuallyHidden } from '@mantine/core';
import { IconArrowDown, IconArrowUp } from '@tabler/icons-react';
import type { ReactNode } from 'react';

export interface Column<T> {
  header: string;
  cell: (row: T) => ReactNode;
  /** The API's field to sort by. */
  sort?: string;
  /** Aligned to the right, and sorted largest first. */
  numeric?: boolean;
  width?: number | string;
  /** For a column of buttons: only screen readers get the header. */
  hideHeader?: boolean;
}

export interface Sorting {
  sort: string | undefined;
  onSort: (sort: string) => void;
}

export interface Selection {
  selected: ReadonlySet<string>;
  onChange: (selected: ReadonlySet<string>) => void;
}

export interface DataTableProps<T> {
  /** Names the table for screen readers. */
  label: string;
  columns: Column<T>[];
  rows: readonly T[];
  rowKey: (row: T) => string;
  sorting?: Sorting;
  selection?: Selection;
  /** Shown instead of a table without rows. */
  empty?: ReactNode;
}

function Heading<T>({ column, sorting }: { column: Column<T>; sorting?: Sorting }): ReactNode {
  const { header, sort: field, numeric, width, hideHeader } = column;
  const style = { width, textAlign: numeric ? 'right' : 'left' } as const;
  if (!field || !sorting) {
    return (
      <Table.Th style={style}>{hideHeader ? <VisuallyHidden>{header}</VisuallyHidden> : header}</Table.Th>
    );
  }
  const ascending = sorting.sort === field;
  const descending = sorting.sort === `-${field}`;
  const next = ascending || (!descending && numeric) ? `-${field}` : field;
  return (
    <Table.Th style={style} aria-sort={ascending ? 'ascending' : descending ? 'descending' : undefined}>
      <UnstyledButton onClick={() => sorting.onSort(next)}>
        {header}
        {ascending && <IconArrowUp size={13} aria-hidden />}
        {descending && <IconArrowDown size={13} aria-hidden />}
      </UnstyledButton>
    </Table.Th>
  );
}

function Selector({
  keys,
  label,
  selection,
}: {
  keys: string[];
  label: string;
  selection: Selection;
}): ReactNode {
  const { selected, onChange } = selection;
  const count = keys.filter((key) => selected.has(key)).length;
  const all = count === keys.length;
  return (
    <Checkbox
      aria-label={label}
      checked={all}
      indeterminate={count > 0 && !all}
      onChange={() =>
        onChange(new Set(all ? [...selected].filter((key) => !keys.includes(key)) : [...selected, ...keys]))
      }
    />
  );
}

export function DataTable<T>(props: DataTableProps<T>): ReactNode {
  const { label, columns, rows, rowKey, sorting, selection, empty } = props;
  if (rows.length === 0 && empty) return empty;
  return (
    <div style={{ overflowX: 'auto', position: 'relative' }}>
      <Table className="data-table" aria-label={label} horizontalSpacing="md" verticalSpacing={7}>
        <Table.Thead>
          <Table.Tr>
            {selection && (
              <Table.Td w={1} pr="xs">
                <Selector keys={rows.map(rowKey)} label="Select all on this page" selection={selection} />
              </Table.Td>
            )}
            {columns.map((column) => (
              <Heading key={column.header} column={column} sorting={sorting} />
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr key={rowKey(row)}>
              {selection && (
                <Table.Td pr="xs">
                  <Selector keys={[rowKey(row)]} label={`Select ${rowKey(row)}`} selection={selection} />
                </Table.Td>
              )}
              {columns.map(({ header, cell, numeric }) => (
                <Table.Td key={header} ta={numeric ? 'right' : undefined}>
                  {cell(row)}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}
