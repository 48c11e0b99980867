import { isDeepStrictEqual } from 'node:util';
import pRetry from 'p-retry';
import {
  ConnectError,
  ifRefused,
  type ConnectConfig,
  type ConnectorInfo,
  type ConnectorStatus,
} from '../../adapters/connect/index.ts';
import { Choice, Nullable, Optional, Shape, Text } from '../../contract/fields.ts';
import { ConnectorConfig, jobKind, type DesiredState } from '../../contract/jobs/job.ts';
import { hasCode } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import type { RawReply } from '../../platform/http/handlers.ts';
import { requireAccess } from '../engines/index.ts';
import {
  asText,
  claimOf,
  ENGINE_LOOP,
  freeIdentity,
  type JobEngine,
  type JobResource,
  type Jobs,
} from '../jobs/index.ts';
import { forward, read, Refusal, type Exchange } from './exchange.ts';
import { maskedInfo, scrubbedStatus } from './reads.ts';

const REASON = "written through Connect's API";
const PATIENCE = { retries: 600, minTimeout: 50, maxTimeout: 250, maxRetryTime: 60_000 };

const CreateRequest = Shape({
  name: Optional(Nullable(Text("The connector's name."))),
  config: ConnectorConfig,
  initial_state: Optional(Nullable(Text('RUNNING, PAUSED or STOPPED, in any letter case.'))),
});
const InitialState = Choice(['RUNNING', 'PAUSED', 'STOPPED'], 'The state to create it in.');

/** Puts errors by key into the one message that Connect has for them. */
function asConnectWould(error: unknown): never {
  if (!hasCode(error, 'invalid') || !error.errors?.every(({ path }) => path.startsWith('/connectorConfig')))
    throw error;
  // For an unknown class, validating answers 500 with the words that creating answers 400 with.
  if (error.cause instanceof ConnectError)
    throw new Refusal(400, error.cause.reason.replace(/^(?:[\w.]+Exception: )+/, ''));
  const lines = [
    `Connector configuration is invalid and contains the following ${error.errors.length} error(s):`,
    ...error.errors.map(({ path, message }) =>
      /^[a-z]/.test(message) ? `${path.split('/').at(-1)} ${message}` : message,
    ),
    'You can also find the above list of errors at the endpoint `/connector-plugins/{connectorType}/config/validate`',
  ];
  throw new Refusal(400, lines.join('\n'));
}

/** Connect's writes, as writes to jobs. Each waits until the worker has the change, as Connect's own would. */
export class ConnectorWrites {
  readonly #platform: Platform;
  readonly #jobs: Jobs;
  readonly #type: JobEngine;

  constructor(platform: Platform, jobs: Jobs, type: JobEngine) {
    this.#platform = platform;
    this.#jobs = jobs;
    this.#type = type;
  }

  async create(request: Exchange): Promise<RawReply> {
    const { validator } = this.#platform;
    const { name, config, initial_state: state } = validator.check(CreateRequest, request.body);
    const exchange = { ...request, name: name?.trim() ?? '' };
    if ((await exchange.client.names()).includes(exchange.name))
      throw new Refusal(409, `Connector ${exchange.name} already exists`);
    return this.#write(exchange, config, {
      exists: false,
      desiredState: validator.check(InitialState, state?.toUpperCase() ?? 'RUNNING'),
    });
  }

  async putConfig(exchange: Exchange): Promise<RawReply> {
    const config = this.#platform.validator.check(ConnectorConfig, exchange.body);
    const exists = (await exchange.client.names()).includes(exchange.name);
    return this.#write(exchange, config, { exists, desiredState: exists ? undefined : 'RUNNING' });
  }

  async patchConfig(exchange: Exchange): Promise<RawReply> {
    const patch = this.#platform.validator.check(ConnectorConfig, exchange.body);
    const merged = Object.entries({ ...(await read<ConnectConfig>(exchange, 'config')), ...patch });
    return this.#write(exchange, Object.fromEntries(merged.filter(([key]) => patch[key] !== null)), {
      exists: true,
    });
  }

  async delete(exchange: Exchange): Promise<RawReply> {
    await this.#jobs.set.delete((await this.#jobOf(exchange)).name);
    await pRetry(async () => {
      if ((await exchange.client.names()).includes(exchange.name))
        throw new Refusal(500, 'Request timed out');
    }, PATIENCE);
    return { status: 204 };
  }

  /** A script that stops a connector goes on to change its offsets, so that one waits. */
  async change(exchange: Exchange, action: 'pause' | 'resume' | 'stop'): Promise<RawReply> {
    const { name } = await this.#jobs.act((await this.#jobOf(exchange)).name, action, {
      by: exchange.caller,
    });
    if (action === 'stop') await this.#jobs.untilSettled(name, exchange.signal);
    return { status: action === 'stop' ? 204 : 202 };
  }

  /** A restart that leaves the tasks alone, or has none to restart, is nothing that a job has, and goes to the worker. */
  async restart(exchange: Exchange): Promise<RawReply> {
    requireAccess(exchange.engine.masked, 'operate');
    const flag = (name: string): boolean => exchange.query.get(name)?.toLowerCase() === 'true';
    const job = flag('includeTasks') ? await this.#jobOf(exchange) : undefined;
    if (!job || job.control.desiredState === 'STOPPED') {
      const { status, body } = await forward<ConnectorStatus | undefined>(exchange);
      return { status, body: body && (await scrubbedStatus(exchange, body)) };
    }
    const onlyFailed = flag('onlyFailed');
    const { connector, tasks, ...rest } = await read<ConnectorStatus>(exchange, 'status');
    await this.#jobs.act(job.name, 'restart', { by: exchange.caller, onlyFailed });
    const planned = <T extends ConnectorStatus['connector']>(instance: T): T =>
      onlyFailed && instance.state !== 'FAILED'
        ? instance
        : { ...instance, state: 'RESTARTING', trace: undefined };
    return {
      status: 202,
      body: await scrubbedStatus(exchange, {
        ...rest,
        connector: planned(connector),
        tasks: tasks.map(planned),
      }),
    };
  }

  /** Held, so that the jump is not counted as rows. The worker itself refuses if the connector is not stopped. */
  async changeOffsets(exchange: Exchange): Promise<RawReply> {
    requireAccess(exchange.engine.masked, 'manage');
    const { name, control } = await this.#jobOf(exchange);
    if (control.desiredState !== 'STOPPED') return forward(exchange);
    const hold = { by: exchange.caller, notice: 'Its offsets are being changed.', movesOffsets: true };
    return this.#jobs.whileStopped(name, hold, () => forward(exchange));
  }

  async #write(
    exchange: Exchange,
    given: ConnectorConfig,
    { exists, desiredState }: { exists: boolean; desiredState?: DesiredState },
  ): Promise<RawReply> {
    const { engine, name: connector, caller, signal } = exchange;
    const config: ConnectConfig = { name: connector, ...asText(given) };
    if (config.name !== connector) {
      throw new Refusal(
        400,
        `Connector name configuration (${config.name}) doesn't match connector name in the URL (${connector})`,
      );
    }
    this.#platform.validator.check(jobKind.spec.properties.connector, connector);
    const job = exists
      ? await this.#jobOf(exchange)
      : await this.#jobs.set.findByClaim(claimOf(engine.name, connector));
    const before = job?.spec ?? {
      ...(await freeIdentity(this.#jobs.set, engine.name, connector)),
      connectorConfig: {},
    };
    const document = { ...this.#type.absorb(before, config), desiredState };
    const { resource } = await this.#jobs.set
      .write(document, { caller, reason: REASON })
      .catch(asConnectWould);

    await this.#jobs.reassert(resource.name, caller);
    let info: ConnectorInfo | undefined;
    await this.#jobs.untilSettled(resource.name, signal, async () => {
      info = await read<ConnectorInfo>(exchange).catch(ifRefused(404));
      return (
        info !== undefined && isDeepStrictEqual(info.config, this.#type.render(resource.spec, info.config))
      );
    });
    const location = `/connect/${encodeURIComponent(engine.name)}/connectors/${encodeURIComponent(connector)}`;
    return {
      status: exists ? 200 : 201,
      body: await maskedInfo(exchange, info!),
      headers: exists ? {} : { location },
    };
  }

  /** A connector that was made on the worker a moment ago becomes a job with the next sweep. */
  async #jobOf(exchange: Exchange): Promise<JobResource> {
    const { engine, name, client, signal } = exchange;
    if (!(await client.names(signal)).includes(name)) {
      const isAction = ['pause', 'resume', 'stop'].includes(exchange.segments[2] ?? '');
      const isRestart = exchange.segments[2] === 'restart';
      throw new Refusal(
        404,
        isAction
          ? `Unknown connector ${name}`
          : isRestart
            ? `Unknown connector: ${name}`
            : `Connector ${name} not found`,
      );
    }
    const find = async (): Promise<JobResource> => {
      const job = await this.#jobs.set.findByClaim(claimOf(engine.name, name));
      if (job) return job;
      this.#platform.loops.wake(ENGINE_LOOP, engine.name);
      throw new Refusal(500, 'Request timed out');
    };
    return pRetry(find, { ...PATIENCE, signal });
  }
}
