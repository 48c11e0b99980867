import { Button, List, Loader, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { ConnectorConfig } from '../../contract/jobs/job.ts';
import { useApi } from '../shared/api.ts';
import { plural } from '../shared/format.ts';
import { JsonField } from '../shared/forms/json-field.tsx';
import { ModeSwitch, useMode } from '../shared/forms/mode-switch.tsx';
import { Panel } from '../shared/page.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { StatusBadge } from '../shared/values.tsx';
import { ConfigForm } from './config-form.tsx';
import { readConfig } from './config-keys.ts';
import type { Validation } from './use-validation.ts';

interface ConnectorPanelProps {
  engine: string;
  config: ConnectorConfig;
  validation: Validation;
  errors: Map<string, string>;
  onChange: (config: ConnectorConfig) => void;
}

function Verdict({ validation, errors }: Pick<ConnectorPanelProps, 'validation' | 'errors'>): ReactNode {
  if (validation.checking) return <StatusBadge tone="gray">Checking</StatusBadge>;
  if (errors.size > 0) return <StatusBadge tone="red">{plural(errors.size, 'key')} to mend</StatusBadge>;
  return validation.error ? (
    <StatusBadge tone="yellow">Not checked</StatusBadge>
  ) : (
    <StatusBadge tone="green">Valid</StatusBadge>
  );
}

export function ConnectorPanel({
  engine,
  config,
  validation,
  errors,
  onChange,
}: ConnectorPanelProps): ReactNode {
  const { mode, setMode } = useMode();
  const plugins = useApi('plugins.list', { params: { name: engine } }, { refresh: false }).data?.items;
  const plugin = plugins?.find((one) => one.class === config['connector.class']);
  const example = plugin?.example;
  // An example's reference to the environment means something only in a file.
  const usable = Object.entries(example ?? {}).filter(([, value]) => !String(value).startsWith('$env{'));
  const actions = (
    <>
      <span role="status" aria-label="Validation" style={{ display: 'flex' }}>
        <Verdict validation={validation} errors={errors} />
      </span>
      {example && Object.keys(config).length === 1 && (
        <Button variant="subtle" onClick={() => onChange({ ...Object.fromEntries(usable), ...config })}>
          Fill in an example
        </Button>
      )}
      {/* A search that outlived the JSON would hide the keys that were typed there. */}
      <ModeSwitch mode={mode} onChange={(next) => setMode(next, { setting: null })} />
    </>
  );
  return (
    <Panel title={plugin?.title ?? 'Connector'} actions={actions}>
      <Stack gap="sm">
        {mode === 'JSON' && (
          <>
            <JsonField
              aria-label="Config as JSON"
              minRows={16}
              value={config}
              read={readConfig}
              onChange={onChange}
            />
            <List size="sm" spacing={4} listStyleType="none" aria-label="Errors by key">
              {[...errors].map(([key, message]) => (
                <List.Item key={key}>
                  <b className="code">{key}</b>{' '}
                  <Text span c="red">
                    {message}
                  </Text>
                </List.Item>
              ))}
            </List>
          </>
        )}
        {mode === 'Form' &&
          (validation.fields || validation.error ? (
            <ConfigForm
              fields={validation.fields ?? []}
              config={config}
              example={example ?? {}}
              errors={errors}
              onChange={onChange}
            />
          ) : (
            <Loader
              size="sm"
              m="xl"
              mx="auto"
              role="status"
              aria-label="Asking the plugin for its settings"
            />
          ))}
        {errors.size === 0 && <ProblemAlert error={validation.error} />}
      </Stack>
    </Panel>
  );
}
