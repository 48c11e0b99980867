import { Alert, List, Skeleton, Stack, Text } from '@mantine/core';
import { IconAlertCircle, IconClockPause } from '@tabler/icons-react';
import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { ApiError } from '../../client/index.ts';
import { pointerKeys } from '../../contract/problem.ts';
import { fieldErrorsOf, statusOf } from './api.ts';
import { useShown } from './shown-errors.ts';
import { Ago, TextLink } from './values.tsx';

/** A failure with its hint and the fields at fault. It draws nothing for null. */
export function ProblemAlert({ error }: { error: Error | null }): ReactNode {
  useShown(error);
  if (!error) return null;
  const all = fieldErrorsOf(error);
  // The detail of a problem with one faulty field says it already.
  const fields = all.length === 1 && all.every(({ message }) => error.message.includes(message)) ? [] : all;
  return (
    <Alert color="red" py="xs" icon={<IconAlertCircle size={18} />} style={{ overflowWrap: 'anywhere' }}>
      <Text fw={500}>{error.message}</Text>
      {fields.length > 0 && (
        <List size="sm" mt={4} mah={160} tabIndex={0} style={{ overflowY: 'auto' }}>
          {fields.map(({ path, message }, index) => (
            <List.Item key={index}>
              <span className="code">{pointerKeys(path).join(' › ')}</span> {message}
            </List.Item>
          ))}
        </List>
      )}
      {error instanceof ApiError && error.problem.hint && <Text mt={4}>{error.problem.hint}</Text>}
    </Alert>
  );
}

interface EmptyProps {
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

export function Empty({ title, children, action }: EmptyProps): ReactNode {
  return (
    <Stack align="center" gap={6} py={40} px="md" ta="center">
      <Text size="md" fw={550}>
        {title}
      </Text>
      {children && (
        <Text c="dimmed" maw={460}>
          {children}
        </Text>
      )}
      {action && <div style={{ marginTop: 8 }}>{action}</div>}
    </Stack>
  );
}

export function Loading(): ReactNode {
  return (
    <Stack gap="sm" p="md" role="status" aria-label="Loading">
      {['90%', '75%', '82%'].map((width) => (
        <Skeleton key={width} height={14} width={width} />
      ))}
    </Stack>
  );
}

function Refused({ error }: { error: Error }): ReactNode {
  return (
    <div className="panel" role="alert">
      <Empty title="You may not see this" action={<TextLink to="/access">See what you may do</TextLink>}>
        {error.message}
      </Empty>
    </div>
  );
}

interface LoadedProps<T> {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}

/** Draws a read in each of its states. When a refresh fails, the last answer stays, with its age. */
export function Loaded<T>({ query, children }: LoadedProps<T>): ReactNode {
  const { data, error, dataUpdatedAt } = query;
  useShown(error);
  if (error && statusOf(error) === 403) return <Refused error={error} />;
  if (error && (data === undefined || statusOf(error) === 404)) return <ProblemAlert error={error} />;
  if (data === undefined) return <Loading />;
  return (
    <>
      {error && (
        <Alert color="gray" py={6} role="note" icon={<IconClockPause size={16} />}>
          This was read <Ago time={dataUpdatedAt} /> and could not be refreshed. {error.message}
        </Alert>
      )}
      {children(data)}
    </>
  );
}
