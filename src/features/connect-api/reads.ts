import type {
  ConnectConfig,
  ConnectorInfo,
  ConnectorStatus,
  ExpandedConnectors,
  InstanceStatus,
  ValidationResult,
} from '../../adapters/connect/index.ts';
import type { RawReply } from '../../platform/http/handlers.ts';
import { isReferring, WITHHELD } from '../connect/index.ts';
import { asText } from '../jobs/index.ts';
import { scrub, scrubAll } from '../resources/index.ts';
import { forward, read, type Exchange } from './exchange.ts';

const hasTrace = ({ connector, tasks }: ConnectorStatus): boolean =>
  [connector, ...tasks].some((instance) => instance.trace);

function scrubbed<T extends InstanceStatus>(instance: T, secrets: string[]): T {
  return instance.trace === undefined ? instance : { ...instance, trace: scrub(instance.trace, secrets) };
}

export async function secretsOf(exchange: Exchange): Promise<string[]> {
  return (await exchange.plugins.conceal(await read<ConnectConfig>(exchange, 'config'))).secrets;
}

export async function maskedInfo({ plugins }: Exchange, info: ConnectorInfo): Promise<ConnectorInfo> {
  return { ...info, config: (await plugins.conceal(info.config)).masked };
}

export async function scrubbedStatus(
  exchange: Exchange,
  status: ConnectorStatus,
  config?: ConnectConfig,
): Promise<ConnectorStatus> {
  if (!hasTrace(status)) return status;
  const secrets = config ? (await exchange.plugins.conceal(config)).secrets : await secretsOf(exchange);
  return {
    ...status,
    connector: scrubbed(status.connector, secrets),
    tasks: status.tasks.map((task) => scrubbed(task, secrets)),
  };
}

/** Forwards a request, and passes the answer through `clean`. */
export function cleaned<T>(
  clean: (exchange: Exchange, body: T) => Promise<unknown>,
): (exchange: Exchange) => Promise<RawReply> {
  return async (exchange) => {
    const { status, body } = await forward<T>(exchange);
    return { status, body: body && (await clean(exchange, body)) };
  };
}

/** The config is always asked for, since a trace cannot be scrubbed without it. */
export async function listConnectors(exchange: Exchange): Promise<RawReply> {
  const wanted = exchange.query.getAll('expand');
  if (wanted.length === 0) return forward(exchange);
  const query = new URLSearchParams(
    [...new Set([...wanted, 'info'])].map((part): [string, string] => ['expand', part]),
  );
  const { body } = await forward<ExpandedConnectors>({ ...exchange, query });
  const entries = [];
  for (const [name, { info, status }] of Object.entries(body)) {
    entries.push([
      name,
      {
        info: info && wanted.includes('info') ? await maskedInfo(exchange, info) : undefined,
        status: status && (await scrubbedStatus(exchange, status, info?.config ?? {})),
      },
    ]);
  }
  return { status: 200, body: Object.fromEntries(entries) };
}

export const readConfig = cleaned<ConnectConfig>(
  async ({ plugins }, config) => (await plugins.conceal(config)).masked,
);

export const readTaskStatus = cleaned<InstanceStatus>(async (exchange, task) =>
  task.trace ? scrubbed(task, await secretsOf(exchange)) : task,
);

export const readOffsets = cleaned<unknown>(async (exchange, offsets) => {
  const { type } = await read<ConnectorInfo>(exchange);
  return type === 'sink' ? offsets : scrubAll(offsets, await secretsOf(exchange));
});

/** A connector may hand its tasks a secret under another key, or inside another value. */
export const readTasks = cleaned<{ config: ConnectConfig }[]>(async (exchange, tasks) => {
  const own = await read<ConnectConfig>(exchange, 'config');
  const { secrets } = await exchange.plugins.conceal(own);
  const clean = async (config: ConnectConfig): Promise<ConnectConfig> => {
    const { masked } = await exchange.plugins.conceal({
      'connector.class': own['connector.class'] ?? null,
      ...config,
    });
    return Object.fromEntries(
      Object.keys(config).map((key) => [key, masked[key] == null ? null : scrub(masked[key], secrets)]),
    );
  };
  return Promise.all(tasks.map(async (task) => ({ ...task, config: await clean(task.config) })));
});

/** The worker answers with references resolved, so each such value goes back as it was sent. */
export const validate = cleaned<ValidationResult>(async ({ plugins, body }, result) => {
  const sent = asText(body as ConnectConfig);
  const { masked, secrets } = await plugins.conceal(sent);
  const configs = result.configs.map(({ definition, value }) => {
    if (!value) return { definition, value };
    const refers = isReferring(sent[value.name]);
    const errors = value.errors.map((error) => (refers ? WITHHELD : error && scrub(error, secrets)));
    const hides = definition?.type !== 'PASSWORD' && (refers || masked[value.name] !== sent[value.name]);
    return { definition, value: { ...value, errors, ...(hides && { value: masked[value.name] }) } };
  });
  return { ...result, configs };
});
