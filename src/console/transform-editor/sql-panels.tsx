import { Button, Group, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQueryClient } from '@tanstack/react-query';
import { useMemo, type ReactNode } from 'react';
import type { JobSpec } from '../../contract/jobs/job.ts';
import type { FieldError } from '../../contract/problem.ts';
import {
  FLINK_ENGINE,
  type SqlConfig,
  type TopicColumns,
  type TransformDraft,
} from '../../contract/transforms.ts';
import { fieldErrorsOf, useApi, useApiMutation, useClient } from '../shared/api.ts';
import { plural } from '../shared/format.ts';
import { Panel } from '../shared/page.tsx';
import { ProblemAlert } from '../shared/states.tsx';
import { StatusBadge } from '../shared/values.tsx';
import { complete } from './completion.ts';
import { PreviewPanel } from './preview-panel.tsx';
import { SqlEditor } from '../shared/forms/sql-editor.tsx';

const DELAY_MS = 700;
const WITHOUT_COLUMNS = /columns of the topic "(.+?)" are unknown, since it has no schema/;

interface SqlPanelsProps {
  spec: JobSpec;
  refusals: FieldError[];
  onChange: (config: SqlConfig) => void;
}

/** The editor, checked as it is typed, and the preview. */
export function SqlPanels({ spec, refusals, onChange }: SqlPanelsProps): ReactNode {
  const { engine = FLINK_ENGINE, udfUpload } = spec;
  const config = spec.connectorConfig as SqlConfig;
  const { sql, inputs, functions } = config;
  const draft = useMemo<TransformDraft>(
    () => ({ engine, connectorConfig: { sql, inputs, functions }, udfUpload: udfUpload ?? undefined }),
    [engine, sql, inputs, functions, udfUpload],
  );
  const [settled] = useDebouncedValue(draft, DELAY_MS);
  const isBlank = sql.trim() === '';
  const check = useApi(
    'transforms.check',
    { body: settled },
    { refresh: false, enabled: settled.connectorConfig.sql.trim() !== '' },
  );
  const checking = check.isFetching || settled !== draft;
  const error = checking || isBlank ? null : check.error;
  const mistake = [...refusals, ...fieldErrorsOf(error)].find(
    ({ path }) => path === '/connectorConfig/sql',
  )?.message;

  const [client, queries] = [useClient(), useQueryClient()];
  const system = useApi('engines.get', { params: { name: engine } }, { refresh: false }).data?.config.system;
  const lookUp = async (topic: string): Promise<TopicColumns['columns']> => {
    const queryFn = (): Promise<TopicColumns> =>
      client.call('transforms.columns', { query: { topic, engine } });
    return (await queries.fetchQuery({ queryKey: ['columns', engine, topic], queryFn, staleTime: 30_000 }))
      .columns;
  };
  const undescribed = WITHOUT_COLUMNS.exec(mistake ?? '')?.[1];
  const guess = useApiMutation('transforms.columns', {
    notifyError: true,
    done: ({ columns }) => `Guessed ${plural(columns.length, 'column')}. Check them under Inputs.`,
    onSuccess: ({ columns }) => {
      if (!undescribed || columns.length === 0) return;
      const input = {
        ...inputs?.[undescribed],
        columns: Object.fromEntries(columns.map(({ name, type }) => [name, type])),
      };
      onChange({ ...config, inputs: { ...inputs, [undescribed]: input } });
    },
  });

  const [tone, verdict] = checking
    ? (['gray', 'Checking'] as const)
    : error
      ? (['red', 'Not valid'] as const)
      : (['green', 'Valid'] as const);
  const status = (
    <span role="status" aria-label="Validation" style={{ display: 'flex' }}>
      {!isBlank && <StatusBadge tone={tone}>{verdict}</StatusBadge>}
    </span>
  );
  return (
    <>
      <Panel title="Query" actions={status}>
        <Stack gap="xs">
          <SqlEditor
            label="SQL"
            minLines={8}
            value={sql}
            mistake={mistake}
            complete={(context) => complete(context, { client, system, inputs, lookUp })}
            onChange={(text) => onChange({ ...config, sql: text })}
          />
          {mistake ? (
            <Group gap="xs" justify="space-between" wrap="nowrap">
              <Text c="red" role="alert">
                {mistake}
              </Text>
              {undescribed && (
                <Button
                  flex="none"
                  variant="default"
                  loading={guess.isPending}
                  onClick={() => guess.mutate({ query: { topic: undescribed, engine } })}
                >
                  Guess them from its records
                </Button>
              )}
            </Group>
          ) : error ? (
            <ProblemAlert error={error} />
          ) : (
            <Text size="xs" c="dimmed">
              {check.data && !isBlank
                ? `Selects ${check.data.columns.map(({ name, type }) => `${name} ${type}`).join(', ')}.${check.data.updates ? ' It updates its rows, so the output needs a key.' : ''}`
                : 'One SELECT over topic names. Ctrl-Space offers topics and columns.'}
            </Text>
          )}
        </Stack>
      </Panel>
      <PreviewPanel draft={draft} ready={!isBlank && !error} />
    </>
  );
}
