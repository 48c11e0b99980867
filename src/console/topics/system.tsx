import { Button, NativeSelect } from '@mantine/core';
import { IconServer2 } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link, Navigate, useSearchParams } from 'react-router';
import { MAX_LIMIT } from '../../contract/list.ts';
import { DEFAULT_NAME, type SystemSpec } from '../../contract/systems.ts';
import { useApi } from '../shared/api.ts';
import { Page, type Crumb } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';

type KafkaSystem = SystemSpec<'kafka'>;

/** The Kafka system that the URL names. */
export function useSystem(): string {
  return useSearchParams()[0].get('system') || DEFAULT_NAME;
}

/** An address within a Kafka system. The default one goes unsaid. */
export function within(system: string, address: string, query: Record<string, string> = {}): string {
  const search = new URLSearchParams({ ...(system !== DEFAULT_NAME && { system }), ...query });
  return search.size > 0 ? `${address}?${search.toString()}` : address;
}

/** The breadcrumb back to a list, which names the system unless it is the default one. */
export function listCrumb(system: string, label: string, address: string): Crumb {
  return { label: system === DEFAULT_NAME ? label : `${label} of ${system}`, to: within(system, address) };
}

export const goToSystems = (
  <Button component={Link} to="/connections">
    Go to systems and engines
  </Button>
);

function SystemPicker({ names }: { names: string[] }): ReactNode {
  const [, setSearch] = useSearchParams();
  const system = useSystem();
  if (names.every((name) => name === system)) return null;
  return (
    <NativeSelect
      size="xs"
      aria-label="Kafka system"
      leftSection={<IconServer2 size={14} />}
      data={names.includes(system) ? names : [system, ...names]}
      value={system}
      onChange={({ target: { value } }) => setSearch(value === DEFAULT_NAME ? {} : { system: value })}
    />
  );
}

interface SystemPageProps {
  title: string;
  /** These three are drawn only for a system that exists. */
  description: ReactNode;
  actions?: (system: KafkaSystem) => ReactNode;
  children: (system: KafkaSystem) => ReactNode;
}

/** A page about one Kafka system, with a choice of the others. */
export function SystemPage({ title, description, actions, children }: SystemPageProps): ReactNode {
  const name = useSystem();
  const systems = useApi(
    'systems.list',
    { query: { limit: MAX_LIMIT, sort: 'name', type: ['kafka'] } },
    { refresh: 30_000 },
  );
  const names = systems.data?.items.map((one) => one.name) ?? [];
  const system = systems.data?.items.find((one) => one.name === name) as KafkaSystem | undefined;
  if (!system && name === DEFAULT_NAME && names[0]) return <Navigate to={within(names[0], '')} replace />;
  const missing = (
    <div className="panel">
      <Empty
        title={names[0] ? `There is no system named ${name}` : 'No Kafka system yet'}
        action={goToSystems}
      >
        Add a Kafka cluster, and its topics, consumer groups and schemas appear here.
      </Empty>
    </div>
  );
  return (
    <Page
      title={title}
      description={system && description}
      actions={
        <>
          <SystemPicker names={names} />
          {system && actions?.(system)}
        </>
      }
    >
      <Loaded query={systems}>{() => (system ? children(system) : missing)}</Loaded>
    </Page>
  );
}
