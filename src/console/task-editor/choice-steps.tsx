import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { systemKind } from '../../contract/systems.ts';
import { addressesOf } from '../connections/addresses.ts';
import { withKey } from '../shared/json-schema.ts';
import { Panel } from '../shared/page.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { ResourceDialog } from '../shared/resource-dialog.tsx';
import { ChoiceCards, type Card } from './choice-cards.tsx';
import { combinationsFor, offered, type Side } from './choices.ts';
import { isIdle } from './steps.ts';
import type { Wizard } from './use-wizard.ts';

const NONE = '';
const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });

export function TypeStep({ wizard: { spec, catalog, choose } }: { wizard: Wizard }): ReactNode {
  return (
    <Panel>
      <ChoiceCards
        label="What does the task do?"
        cards={catalog.types.map(({ name, description }) => ({ value: name, note: description }))}
        value={spec.type}
        onChange={(type) => choose({ ...spec, type })}
      />
    </Panel>
  );
}

export function SystemStep({
  side,
  wizard: { spec, catalog, choose },
}: {
  side: Side;
  wizard: Wizard;
}): ReactNode {
  if (isIdle(side, spec, catalog))
    return (
      <Panel>
        <Text>
          A task of type {spec.type} has no {side} system.
        </Text>
      </Panel>
    );
  const part = `${side}Type` as const;
  const types = offered(part, spec, catalog);
  const cards = catalog.systems
    .filter(({ type }) => types.includes(type))
    .map((system): Card => {
      const engines = combinationsFor(part, spec, catalog)
        .filter((one) => one[part] === system.type)
        .map(({ engineType }) => engineType);
      const runs = catalog.engines.some(({ type }) => (engines as string[]).includes(type));
      return {
        value: system.name,
        tag: system.type,
        note: system.description ?? addressesOf(system)[0],
        obstacle: runs ? undefined : `This needs an engine of type ${engines[0]}, and there is none.`,
      };
    });
  const kinds = either.format(types.filter((type) => type !== null));
  return (
    <Panel>
      <ChoiceCards
        label={side === 'source' ? 'Which system does it read?' : 'Which system does it write?'}
        description={
          cards.length > 0
            ? `It may be of type ${kinds}.`
            : `There is no system of type ${kinds} yet. Add one to go on.`
        }
        cards={types.includes(null) ? [{ value: NONE, title: `No ${side}` }, ...cards] : cards}
        value={spec[side]?.system ?? NONE}
        onChange={(system) =>
          choose(withKey(spec, side, system === NONE ? undefined : { ...spec[side], system }))
        }
      />
      <DialogButton needs="admin" variant="subtle" label="New system">
        {(close) => <ResourceDialog kind={systemKind} onClose={close} />}
      </DialogButton>
    </Panel>
  );
}
