import {
  API_BASE,
  fillPath,
  type BodyOf,
  type Operation,
  type ParamsOf,
  type QueryOf,
  type ResultOf,
} from '../contract/operation.ts';
import { operations, type OperationId, type Operations } from '../contract/operations.ts';
import { ApiError } from './api-error.ts';

export { ApiError };

const TIMEOUT_MS = 180_000;

/** Leaves `K` optional when its value may be empty. */
type Part<K extends string, V> = {} extends V
  ? { [_ in K]?: V }
  : undefined extends V
    ? { [_ in K]?: V }
    : { [_ in K]: V };

export type Input<Id extends OperationId> = Part<'params', ParamsOf<Operations[Id]>> &
  Part<'query', QueryOf<Operations[Id]>> &
  Part<'body', BodyOf<Operations[Id]>> & { ifMatch?: string; idempotencyKey?: string; signal?: AbortSignal };
export type Output<Id extends OperationId> = ResultOf<Operations[Id]>;
export type Arguments<Id extends OperationId> =
  {} extends Input<Id> ? [input?: Input<Id>] : [input: Input<Id>];

interface AnyInput {
  params?: Record<string, string>;
  query?: Record<string, unknown>;
  body?: unknown;
  ifMatch?: string;
  idempotencyKey?: string;
  signal?: AbortSignal;
}

export interface ClientOptions {
  url: string;
  token?: string;
}

/** Calls the API by operation id. Every failure is an `ApiError`, except the caller's own abort. */
export class HeddleClient {
  readonly #options: ClientOptions;

  constructor(options: ClientOptions) {
    this.#options = options;
  }

  async call<Id extends OperationId>(id: Id, ...input: Arguments<Id>): Promise<Output<Id>> {
    return (await this.exchange(id, ...input)).data;
  }

  /** Like `call`, with the status and the ETag. */
  async exchange<Id extends OperationId>(
    id: Id,
    ...[input]: Arguments<Id>
  ): Promise<{ data: Output<Id>; status: number; etag: string | undefined }> {
    const response = await this.#send(operations[id], input as AnyInput | undefined);
    const { status, headers } = response;
    if (status !== 204 && !headers.get('content-type')?.includes('json')) throw await ApiError.from(response);
    const data = (status === 204 ? undefined : await response.json()) as Output<Id>;
    return { data, status, etag: headers.get('etag') ?? undefined };
  }

  /** Yields the lines of a streaming operation until it ends or the signal aborts. */
  async *stream<Id extends OperationId>(id: Id, ...[input]: Arguments<Id>): AsyncGenerator<Output<Id>> {
    const response = await this.#send(operations[id], input as AnyInput | undefined);
    if (!response.body) return;
    let rest = '';
    for await (const chunk of response.body.pipeThrough(new TextDecoderStream())) {
      const lines = (rest + chunk).split('\n');
      rest = lines.pop() ?? '';
      for (const line of lines) if (line) yield JSON.parse(line) as Output<Id>;
    }
  }

  /** The answer of an operation that gives a file, with its body still to be read. */
  download<Id extends OperationId>(id: Id, ...[input]: Arguments<Id>): Promise<Response> {
    return this.#send(operations[id], input as AnyInput | undefined);
  }

  async #send(
    operation: Operation,
    { params = {}, query = {}, body, ifMatch, idempotencyKey, signal }: AnyInput = {},
  ): Promise<Response> {
    const { url, token } = this.#options;
    const path = fillPath(operation.path, (name) => encodeURIComponent(params[name] ?? ''));
    const search = new URLSearchParams();
    for (const [key, values] of Object.entries(query)) {
      for (const value of [values].flat())
        if (value !== undefined) search.append(key, String(value as string));
    }
    const timeout = operation.stream || operation.download ? undefined : AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(
      `${url.replace(/\/$/, '')}${API_BASE}${path}${search.size ? `?${search.toString()}` : ''}`,
      {
        method: operation.method,
        headers: {
          ...(body !== undefined && { 'content-type': operation.upload?.type ?? 'application/json' }),
          ...(token && { authorization: `Bearer ${token}` }),
          ...(ifMatch && { 'if-match': ifMatch }),
          ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
        },
        body: operation.upload ? (body as Uint8Array<ArrayBuffer>) : JSON.stringify(body),
        signal: AbortSignal.any([signal, timeout].filter((given) => given !== undefined)),
      },
    ).catch((cause: unknown) => {
      throw signal?.aborted ? cause : ApiError.unreachable(url, cause);
    });
    if (!response.ok) throw await ApiError.from(response);
    return response;
  }
}
