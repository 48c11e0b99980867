import { ConnectError, type ConnectClient } from '../../adapters/connect/index.ts';
import { errorStatus } from '../../contract/problem.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { RawReply, RawRequest } from '../../platform/http/handlers.ts';
import type { Plugins } from '../connect/index.ts';
import type { EngineResource } from '../engines/index.ts';

/** One request to Connect's API, for one engine. */
export interface Exchange extends RawRequest {
  engine: EngineResource;
  client: ConnectClient;
  plugins: Plugins;
  /** The second segment: a connector's name, or a plugin's. */
  name: string;
}

/** A refusal in Connect's own words. */
export class Refusal extends HeddleError {
  readonly status: number;

  constructor(status: number, message: string) {
    super('bad_request', message);
    this.status = status;
  }
}

export function refuse(error: HeddleError): RawReply {
  const own = error.code === 'invalid' ? 400 : errorStatus[error.code];
  const status = error instanceof Refusal || error instanceof ConnectError ? error.status : own;
  const message =
    error instanceof ConnectError ? error.reason : [error.message, error.hint].filter(Boolean).join(' ');
  return {
    status,
    body: { error_code: status, message },
    headers: status === 401 ? { 'www-authenticate': 'Basic realm="Heddle"' } : {},
  };
}

/** Sends the request on to the worker as it is. */
export async function forward<T>({
  client,
  method,
  segments,
  query,
  body,
  signal,
}: Exchange): Promise<{ status: number; body: T }> {
  const path = `/${segments.map(encodeURIComponent).join('/')}${query.size > 0 ? `?${query.toString()}` : ''}`;
  const { status, data } = await client.request<T>({
    method,
    path,
    body: method === 'GET' ? undefined : (body ?? {}),
    signal,
  });
  return { status, body: (data === '' ? undefined : data) as T };
}

/** One of the connector's own resources, read from the worker. Throws Connect's 404 for a connector that it does not have. */
export async function read<T>(exchange: Exchange, ...rest: string[]): Promise<T> {
  const segments = ['connectors', exchange.name, ...rest];
  return (await forward<T>({ ...exchange, method: 'GET', segments, query: new URLSearchParams() })).body;
}
