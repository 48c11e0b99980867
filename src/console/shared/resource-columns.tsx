import { Badge, Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useMay, type Need } from './allowed.tsx';
import type { Column } from './data-table.tsx';
import { ResourceLink } from './values.tsx';

export interface RowAction<V> {
  verb: V;
  name: string;
}

const WRITES = ['Edit', 'Delete', 'Declare'];
const ORDERS = ['Test', 'Override', 'Clear'];

interface RowButtonsProps<V> {
  row: { name: string; namespace?: string | null };
  verbs: readonly V[];
  onChoose: (action: RowAction<V>) => void;
  noun: string | undefined;
  toWrite: Need;
}

function RowButtons<V extends string>({
  row,
  verbs,
  onChoose,
  noun,
  toWrite,
}: RowButtonsProps<V>): ReactNode {
  const may = useMay();
  const isOffered = (verb: V): boolean =>
    WRITES.includes(verb)
      ? may(toWrite, row.namespace)
      : !ORDERS.includes(verb) || may('operate', row.namespace);
  return (
    <Group gap={4} wrap="nowrap" justify="flex-end">
      {verbs.filter(isOffered).map((verb) => (
        <Button
          key={verb}
          variant="default"
          size="compact-sm"
          aria-label={[verb, noun, row.name].filter(Boolean).join(' ')}
          onClick={() => onChoose({ verb, name: row.name })}
        >
          {verb}
        </Button>
      ))}
    </Group>
  );
}

/** A column with a button for each verb that the user may use. `noun` tells the buttons apart on a page with several tables. */
export function actionsColumn<V extends string, R extends { name: string } = { name: string }>(
  verbs: readonly V[] | ((row: R) => readonly V[]),
  onChoose: (action: RowAction<V>) => void,
  noun?: string,
  toWrite: Need = 'edit',
): Column<R> {
  const cell = (row: R): ReactNode => (
    <RowButtons
      {...{ row, onChoose, noun, toWrite }}
      verbs={typeof verbs === 'function' ? verbs(row) : verbs}
    />
  );
  return { header: 'Actions', hideHeader: true, width: 1, cell };
}

export interface Named {
  name: string;
  description?: string | null;
  builtIn?: boolean;
  disabled?: boolean;
  template?: { name: string } | null;
}

export function Marks({ builtIn, disabled, template }: Omit<Named, 'name' | 'description'>): ReactNode {
  return (
    <>
      {builtIn && <Badge color="gray">Built in</Badge>}
      {disabled && <Badge color="gray">Off</Badge>}
      {template && (
        <Text size="xs" c="dimmed" fw={400}>
          from the template <ResourceLink section="templates" name={template.name} />
        </Text>
      )}
    </>
  );
}

/** With `section`, each name leads to its page there. */
export function linkedNameColumn(section?: string): Column<Named> {
  const cell = ({ name, description, builtIn, disabled, template }: Named): ReactNode => (
    <>
      <Group gap={6} fw={550}>
        {section ? <ResourceLink {...{ section, name }} /> : name}
        <Marks {...{ builtIn, disabled, template }} />
      </Group>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {description}
      </Text>
    </>
  );
  return { header: 'Name', sort: 'name', width: '22%', cell };
}

export const nameColumn = linkedNameColumn();
