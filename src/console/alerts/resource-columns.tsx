import { Button, Group, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Column } from '../shared/data-table.tsx';

export interface RowAction<V> {
  verb: V;
  name: string;
}

/** A column with a button for each verb. */
export function actionsColumn<V extends string>(
  verbs: readonly V[],
  onChoose: (action: RowAction<V>) => void,
): Column<{ name: string }> {
  const cell = ({ name }: { name: string }): ReactNode => (
    <Group gap={4} wrap="nowrap">
      {verbs.map((verb) => (
        <Button
          key={verb}
          variant="default"
          size="compact-sm"
          aria-label={`${verb} ${name}`}
          onClick={() => onChoose({ verb, name })}
        >
          {verb}
        </Button>
      ))}
    </Group>
  );
  return { header: 'Actions', hideHeader: true, width: 1, cell };
}

export const nameColumn: Column<{ name: string; description?: string | null }> = {
  header: 'Name',
  sort: 'name',
  width: '20%',
  cell: ({ name, description }) => (
    <>
      <Text fw={550}>{name}</Text>
      <Text size="xs" c="dimmed" lineClamp={2}>
        {description}
      </Text>
    </>
  ),
};
