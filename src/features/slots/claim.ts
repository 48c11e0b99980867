import type { JobSpec } from '../../contract/jobs/job.ts';
import { serverOf, type DatabaseSystem, type SlotState } from '../databases/index.ts';

/** Connect also takes a class by its simple name, with or without "Connector". */
const DEBEZIUM_POSTGRES = /^(io\.debezium\.connector\.postgresql\.PostgresConnector|Postgres(Connector)?)$/;

/** The slot that a job reads. Its system is null if none is known on that server. */
export interface Claim {
  name: string;
  server: string;
  system: string | null;
  /** Whether the connector drops it when it stops. */
  temporary: boolean;
}

export function readsSlot({ connectorConfig: config }: Pick<JobSpec, 'connectorConfig'>): boolean {
  return (
    DEBEZIUM_POSTGRES.test(setting(config, 'connector.class')) &&
    setting(config, 'snapshot.mode') !== 'initial_only'
  );
}

function setting(config: JobSpec['connectorConfig'], key: string): string {
  const value = config[key];
  return typeof value === 'string' ? value.trim() : '';
}

/** Any database of a server shows all its slots, so a system for another database will do if the job's own has none. */
export function claimOf(
  { connectorConfig: config }: Pick<JobSpec, 'connectorConfig'>,
  systems: DatabaseSystem[],
): Claim {
  const port = setting(config, 'database.port');
  const address = { host: setting(config, 'database.hostname'), port: port ? Number(port) : undefined };
  const server = serverOf({ type: 'postgres', config: address });
  const there = systems.filter((system) => serverOf(system) === server);
  const system =
    there.find((each) => each.config.database === setting(config, 'database.dbname')) ?? there[0];
  return {
    name: setting(config, 'slot.name') || 'debezium',
    server,
    system: system?.name ?? null,
    temporary: setting(config, 'slot.drop.on.stop').toLowerCase() === 'true',
  };
}

/** Those that jobs read through this system, and those that it has watched, still exist, and no job reads any more. */
export function slotsToRead(system: DatabaseSystem, claims: Claim[], before: SlotState[]): string[] {
  const there = claims.filter(({ server }) => server === serverOf(system));
  const left = before.filter(
    ({ name, status }) => status !== 'missing' && !there.some((claim) => claim.name === name),
  );
  return [
    ...new Set([...there.filter((claim) => claim.system === system.name), ...left].map(({ name }) => name)),
  ];
}
