import { createHash } from 'node:crypto';
import type { DesiredState, JobSpec } from '../../contract/jobs/job.ts';
import { DEFAULT_NAME } from '../../contract/systems.ts';
import type { Resource } from '../resources/index.ts';

/** The name of the loop that sweeps and reconciles an engine. */
export const ENGINE_LOOP = 'engine';

/** Each number goes up by one for an order of its kind, which tells a new order from one that was carried out. */
export interface Orders {
  config: number;
  state: number;
  restart: number;
}

/** What was asked of a job beside its spec. */
export interface JobControl {
  managed: boolean;
  desiredState: DesiredState;
  orders: Orders;
  /** Whether the last restart order covers only what has failed. */
  onlyFailed: boolean;
  /** Who gave the last order. */
  by: string;
  /** Why Heddle gave it, if no person did. */
  notice: string | null;
  /** Keeps the job stopped while Heddle works on it. It lapses unless it is renewed. */
  hold: { until: Date; notice: string; movesOffsets: boolean } | null;
  /** Its owner has what it wanted of it, and is about to delete it. */
  finished?: true;
}

export type JobResource = Resource<JobSpec, JobControl>;

/** A config as an engine holds it. A connector's stored spec has this form too. */
export type TextConfig = Record<string, string | null>;

export function asText(config: JobSpec['connectorConfig']): TextConfig {
  const text = (value: unknown): string | null =>
    value === null || typeof value === 'string' ? value : JSON.stringify(value);
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, text(value)]));
}

export function engineOf(spec: Pick<JobSpec, 'engine'>): string {
  return spec.engine ?? DEFAULT_NAME;
}

export function connectorOf(spec: Pick<JobSpec, 'name' | 'connector'>): string {
  return spec.connector ?? spec.name;
}

/** A name that Kafka can take. One that it cannot gets a hash, so that two jobs never share a topic or a group. */
export function kafkaName(connector: string): string {
  const legal = connector.replace(/[^\w.-]+/g, '-').slice(0, 200);
  return legal === connector
    ? legal
    : `${legal}-${createHash('sha256').update(connector).digest('hex').slice(0, 8)}`;
}

export function deadLetterTopicFor(connector: string): string {
  return `heddle.dlq.${kafkaName(connector)}`;
}

export function claimOf(engine: string, connector: string): string {
  return `the connector ${JSON.stringify(connector)} on the engine ${JSON.stringify(engine)}`;
}

export function newControl(managed: boolean, desiredState: DesiredState, by: string): JobControl {
  return {
    managed,
    desiredState,
    orders: { config: 0, state: 0, restart: 0 },
    onlyFailed: false,
    by,
    notice: null,
    hold: null,
  };
}

export function ordered(
  control: JobControl,
  kinds: (keyof Orders)[],
  by: string,
  notice: string | null = null,
): JobControl {
  const orders = { ...control.orders };
  for (const kind of kinds) orders[kind] += 1;
  return { ...control, orders, by, notice };
}

export function activeHold({ hold }: JobControl, now: Date): JobControl['hold'] {
  return hold && hold.until > now ? hold : null;
}
