import { NativeSelect, SimpleGrid, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { addressesOf } from '../connections/addresses.ts';
import { errorOf } from '../shared/forms/field-props.ts';
import { Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { useAll } from '../shared/use-all.ts';
import { TextLink } from '../shared/values.tsx';
import type { StepProps } from './steps.ts';

const SIDES = [
  ['source', 'Source', 'The database to read.'],
  ['target', 'Target', 'The database to write. Missing tables are created.'],
] as const;

export function DatabasesStep({ spec, stored, errors, onChange }: StepProps): ReactNode {
  const choose = (side: 'source' | 'target', system: string): void =>
    onChange({ ...spec, [side]: { system }, ...(side === 'source' && { tables: [] }) });
  return (
    <Panel>
      <Loaded query={useAll('systems')}>
        {({ items }) => {
          const options = items
            .filter(({ type }) => type === 'postgres' || type === 'mysql')
            .map((one) => ({ value: one.name, label: `${one.name} (${one.type}, ${addressesOf(one)[0]})` }));
          if (options.length === 0) {
            return (
              <Empty title="No databases yet">
                Add the source and the target, each PostgreSQL or MySQL, under{' '}
                <TextLink to="/connections" underline="always">
                  Connections
                </TextLink>
                .
              </Empty>
            );
          }
          return (
            <SimpleGrid cols={{ base: 1, sm: 2 }}>
              {SIDES.map(([side, label, description]) => (
                <NativeSelect
                  key={side}
                  label={label}
                  description={stored ? 'It cannot change.' : description}
                  required
                  disabled={stored !== undefined}
                  data={[{ value: '', label: 'Choose…', disabled: true }, ...options]}
                  value={spec[side].system}
                  error={errorOf({ errors, path: [side] }, true)}
                  onChange={(event) => choose(side, event.target.value)}
                />
              ))}
              <TextInput
                label="Name"
                required
                disabled={stored !== undefined}
                autoComplete="off"
                placeholder="shop-to-warehouse"
                value={spec.name}
                error={errorOf({ errors, path: ['name'] }, true)}
                onChange={(event) => onChange({ ...spec, name: event.target.value })}
              />
            </SimpleGrid>
          );
        }}
      </Loaded>
    </Panel>
  );
}
