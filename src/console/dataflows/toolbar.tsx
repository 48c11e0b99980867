import { Button, Menu, Text } from '@mantine/core';
import { IconAlertCircle, IconPlus } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { MAX_OPERATORS } from '../../contract/batch/dataflow-operators.ts';
import type { Sketch } from '../../contract/batch/dataflows.ts';
import { plural } from '../shared/format.ts';
import { OperatorIcon } from './operator-icon.tsx';
import { variants } from './sketch.ts';
import type { Findings } from './use-findings.ts';

export function AddMenu({ sketch, onAdd }: { sketch: Sketch; onAdd: (type: string) => void }): ReactNode {
  const operators = Object.values(sketch);
  return (
    <Menu position="bottom-start" width={440} withInitialFocusPlaceholder={false}>
      <Menu.Target>
        <Button
          variant="default"
          leftSection={<IconPlus size={14} />}
          disabled={operators.length >= MAX_OPERATORS}
        >
          Add an operator
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        {[...variants].map(([type, { properties }]) => (
          <Menu.Item
            key={type}
            py={4}
            leftSection={<OperatorIcon type={type} size={17} />}
            disabled={type === 'output' && operators.some((one) => one.type === type)}
            onClick={() => onAdd(type)}
          >
            <Text fw={550}>{type}</Text>
            <Text size="xs" c="dimmed">
              {properties!.type!.description}
            </Text>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}

interface ErrorsButtonProps {
  sketch: Sketch;
  findings: Findings;
  selected: string | undefined;
  onSelect: (name: string) => void;
}

/** Goes to the next operator that has an error. */
export function ErrorsButton({ sketch, findings, selected = '', onSelect }: ErrorsButtonProps): ReactNode {
  const faulty = Object.keys(sketch).filter((name) => findings.of(name)?.error);
  if (faulty.length === 0) return null;
  return (
    <Button
      variant="light"
      color="red"
      leftSection={<IconAlertCircle size={14} />}
      onClick={() => onSelect(faulty[(faulty.indexOf(selected) + 1) % faulty.length]!)}
    >
      {plural(faulty.length, 'error')}
    </Button>
  );
}
