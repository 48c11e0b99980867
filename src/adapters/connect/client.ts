import pRetry from 'p-retry';
import type { HttpEndpoint } from '../../contract/connection.ts';
import { HeddleError } from '../../platform/errors.ts';
import { HttpPeer, type OutboundAnswer, type OutboundRequest } from '../../platform/outbound.ts';
import type * as T from './types.ts';

const WRITE_TIMEOUT_MS = 45_000;
const REBALANCE_PATIENCE_MS = 20_000;

/** Only the text tells a rebalance, or a leader that has just died, from a taken name or a real failure. */
const PASSING_TROUBLE =
  /rebalanc|stale config|conflicting operation|no known leader|momentarily|trying to forward REST request/i;

/** Connect answered, and refused. Its words may quote a config's secrets: scrub them before showing them. */
export class ConnectError extends HeddleError {
  readonly status: number;
  /** Connect's own message. */
  readonly reason: string;

  constructor(label: string, { status, data }: OutboundAnswer<unknown>) {
    const { message } = (data ?? {}) as { message?: unknown };
    const reason = typeof message === 'string' ? message : 'no reason given';
    const hint =
      status === 401 || status === 403
        ? "Check the engine's username and password, or its token."
        : undefined;
    super(status >= 500 ? 'unavailable' : 'upstream_error', `${label} answered ${status}: ${reason}`, {
      hint,
    });
    this.status = status;
    this.reason = reason;
  }
}

/** For `catch`: passes over Connect's refusal with one of these statuses, and throws anything else. */
export function ifRefused(...statuses: number[]): (error: unknown) => undefined {
  return (error) => {
    if (!(error instanceof ConnectError && statuses.includes(error.status))) throw error;
  };
}

function isPassing({ error }: { error: Error }): boolean {
  if (!(error instanceof ConnectError) || error.reason.endsWith('already exists')) return false;
  return (error.status === 409 || error.status === 500) && PASSING_TROUBLE.test(error.reason);
}

/** Why Connect could not address a connector of this name, or null if it can. */
export function unaddressable(name: string): string | null {
  if (!/[/%\\]|^\.+$/.test(name)) return null;
  return 'Connect cannot address a connector whose name holds /, % or \\, or is only dots';
}

const at = (connector: string, rest = ''): string => `/connectors/${encodeURIComponent(connector)}${rest}`;
const plugin = (name: string, rest: string): string =>
  `/connector-plugins/${encodeURIComponent(name)}${rest}`;

/** Kafka Connect's REST API. A request that meets a rebalance is repeated. */
export class ConnectClient {
  readonly #peer: HttpPeer;

  constructor(endpoint: HttpEndpoint) {
    this.#peer = new HttpPeer('Connect', endpoint);
  }

  /** Throws a `ConnectError` for any status but a success. */
  request<R>(request: OutboundRequest): Promise<OutboundAnswer<R>> {
    const attempt = async (): Promise<OutboundAnswer<R>> => {
      const answer = await this.#peer.send<R>({
        timeoutMs: request.method && request.method !== 'GET' ? WRITE_TIMEOUT_MS : undefined,
        ...request,
      });
      if (answer.status >= 300) throw new ConnectError(this.#peer.label, answer);
      return answer;
    };
    const patience = { retries: 100, minTimeout: 100, maxTimeout: 1000, maxRetryTime: REBALANCE_PATIENCE_MS };
    return pRetry(attempt, { ...patience, shouldRetry: isPassing, signal: request.signal });
  }

  about(signal?: AbortSignal): Promise<{ version: string; kafka_cluster_id: string }> {
    return this.#read('/', signal);
  }

  names(signal?: AbortSignal): Promise<string[]> {
    return this.#read('/connectors', signal);
  }

  /** Leaves out a connector that has no status yet. */
  expanded(signal?: AbortSignal): Promise<T.ExpandedConnectors> {
    return this.#read('/connectors?expand=status&expand=info', signal);
  }

  status(connector: string, signal?: AbortSignal): Promise<T.ConnectorStatus> {
    return this.#read(at(connector, '/status'), signal);
  }

  async activeTopics(connector: string, signal?: AbortSignal): Promise<string[]> {
    const answer = await this.#read<Record<string, { topics: string[] }>>(at(connector, '/topics'), signal);
    return Object.values(answer).flatMap(({ topics }) => topics);
  }

  async create(
    name: string,
    config: T.ConnectConfig,
    state = 'RUNNING',
    signal?: AbortSignal,
  ): Promise<void> {
    // Workers before 3.7 refuse initial_state.
    const body = { name, config, ...(state !== 'RUNNING' && { initial_state: state }) };
    await this.request({ method: 'POST', path: '/connectors', body, signal });
  }

  async configure(connector: string, config: T.ConnectConfig, signal?: AbortSignal): Promise<void> {
    await this.request({ method: 'PUT', path: at(connector, '/config'), body: config, signal });
  }

  /** Succeeds if it is gone already. */
  async delete(connector: string, signal?: AbortSignal): Promise<void> {
    await this.request({ method: 'DELETE', path: at(connector), signal }).catch(ifRefused(404));
  }

  async change(connector: string, verb: 'pause' | 'resume' | 'stop', signal?: AbortSignal): Promise<void> {
    await this.request({ method: 'PUT', path: at(connector, `/${verb}`), body: {}, signal });
  }

  /** Restarts the tasks too, which Connect does not unless asked. */
  async restart(connector: string, onlyFailed: boolean, signal?: AbortSignal): Promise<void> {
    const query = { includeTasks: true, onlyFailed };
    await this.request({ method: 'POST', path: at(connector, '/restart'), query, body: {}, signal });
  }

  async offsets(connector: string, signal?: AbortSignal): Promise<T.ConnectorOffset[]> {
    return (await this.#read<{ offsets: T.ConnectorOffset[] }>(at(connector, '/offsets'), signal)).offsets;
  }

  /** The connector must be stopped. */
  async alterOffsets(connector: string, offsets: T.ConnectorOffset[], signal?: AbortSignal): Promise<void> {
    await this.request({ method: 'PATCH', path: at(connector, '/offsets'), body: { offsets }, signal });
  }

  /** The connector must be stopped. */
  async resetOffsets(connector: string, signal?: AbortSignal): Promise<void> {
    await this.request({ method: 'DELETE', path: at(connector, '/offsets'), signal });
  }

  plugins(signal?: AbortSignal): Promise<T.PluginInfo[]> {
    return this.#read('/connector-plugins', signal);
  }

  definitions(connectorClass: string, signal?: AbortSignal): Promise<T.KeyDefinition[]> {
    return this.#read(plugin(connectorClass, '/config'), signal);
  }

  /** Resolves for an invalid config too. */
  async validate(config: T.ConnectConfig, signal?: AbortSignal): Promise<T.ValidationResult> {
    const path = plugin(config['connector.class'] ?? '', '/config/validate');
    return (await this.request<T.ValidationResult>({ method: 'PUT', path, body: config, signal })).data;
  }

  async #read<R>(path: string, signal: AbortSignal | undefined): Promise<R> {
    const { data } = await this.request<R>({ path, signal });
    if (typeof data === 'object' && data !== null) return data;
    throw new HeddleError('unavailable', `${this.#peer.label} did not answer with JSON.`, {
      hint: "Check that the engine's URL is that of Connect's REST API.",
    });
  }
}
