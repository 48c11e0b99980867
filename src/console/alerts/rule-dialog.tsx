import { Button, Menu } from '@mantine/core';
import { IconChevronDown, IconPlus } from '@tabler/icons-react';
import { useState, type ReactNode } from 'react';
import { alertRuleKind, type AlertRuleSpec } from '../../contract/alerts/rule.ts';
import { Allowed } from '../shared/allowed.tsx';
import { ResourceDialog } from '../shared/resource-dialog.tsx';
import { useNames } from '../shared/use-all.ts';

const starters: Record<string, AlertRuleSpec> = {
  'A job fails': { name: 'job-failed', severity: 'critical', condition: { type: 'job-failed' } },
  'Too many rows are bad': { name: 'bad-rows', condition: { type: 'bad-rows', abovePercent: 1 } },
  'A task fails': { name: 'task-failed', severity: 'critical', condition: { type: 'task-failed' } },
  'A task is late': { name: 'task-late', condition: { type: 'task-late', seconds: 3600 } },
  'A consumer lags': {
    name: 'consumer-lag',
    forSeconds: 120,
    condition: { type: 'consumer-lag', aboveSeconds: 300 },
  },
  'A consumer stalls': { name: 'consumer-stalled', condition: { type: 'consumer-stalled', seconds: 300 } },
  'A topic goes silent': {
    name: 'topic-silent',
    condition: { type: 'topic-silent', seconds: 3600, topics: [] },
  },
  'A replication slot holds back log': {
    name: 'slot-retention',
    condition: { type: 'slot-retention', aboveBytes: 10e9 },
  },
  "A pipeline's table stops": {
    name: 'table-stopped',
    severity: 'critical',
    forSeconds: 60,
    condition: { type: 'table-stopped' },
  },
  'A file goes to quarantine': { name: 'files-quarantined', condition: { type: 'files-quarantined' } },
  'A server cannot be reached': {
    name: 'unreachable',
    severity: 'critical',
    forSeconds: 60,
    condition: { type: 'unreachable' },
  },
};

const { channels, severity, ...rest } = alertRuleKind.spec.properties;
/** The kind as its form shows it: whom to tell comes before the long condition. */
const formKind = {
  ...alertRuleKind,
  spec: { ...alertRuleKind.spec, properties: { channels, severity, ...rest } },
} as typeof alertRuleKind;

export function RuleDialog(props: {
  name?: string;
  initial?: AlertRuleSpec;
  onClose: () => void;
}): ReactNode {
  return <ResourceDialog kind={formKind} choices={{ channels: useNames('alert-channels') }} {...props} />;
}

export function NewRuleButton(): ReactNode {
  const [initial, setInitial] = useState<AlertRuleSpec>();
  return (
    <>
      <Allowed to="edit">
        <Menu position="bottom-end" withInitialFocusPlaceholder={false} returnFocus={false}>
          <Menu.Target>
            <Button leftSection={<IconPlus size={14} />} rightSection={<IconChevronDown size={14} />}>
              New rule
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            {Object.entries(starters).map(([label, spec]) => (
              <Menu.Item key={label} onClick={() => setInitial(spec)}>
                {label}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      </Allowed>
      {initial && <RuleDialog initial={initial} onClose={() => setInitial(undefined)} />}
    </>
  );
}
