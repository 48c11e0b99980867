import type { IncomingHttpHeaders } from 'node:http';
import type { BodyOf, ParamsOf, QueryOf, ResultOf } from '../../contract/operation.ts';
import type { OperationId, Operations } from '../../contract/operations.ts';
import type { Identity } from '../../contract/sign-in.ts';
import type { HeddleError } from '../errors.ts';

/** Where a request came from. Behind a trusted proxy, that is the proxy's client. */
export interface Peer {
  address: string;
  /** The scheme and the host that it asked for. */
  origin: string;
  headers: IncomingHttpHeaders;
}

export interface Asked {
  /** The identity's name, for revisions and history. */
  caller: string;
  identity: Identity;
  /** Whether the caller may know of what is in a namespace. */
  sees: (namespace: string | null) => boolean;
  peer: Peer;
  /** Aborts when the caller goes away or the server stops. */
  signal: AbortSignal;
}

/** A request on its way to an operation or a mount. */
export interface Visit {
  /** Undefined outside the operation table. */
  id: OperationId | undefined;
  /** The operation's id, or else the mount's path, or /metrics. */
  route: string;
  /** It needs no sign-in. */
  isPublic: boolean;
  method: string;
  path: string;
  params: Record<string, string>;
  /** Below a mount's path. */
  segments: string[];
  peer: Peer;
  /** Anonymous until the sign-in feature's interceptor sets it. */
  identity: Identity;
  /** True of every namespace until the access feature's interceptor sets it. */
  sees: Asked['sees'];
  /** Reads and checks the query and the body, once. A refusal that comes before this reads no upload. */
  input(): Promise<{ query: Record<string, unknown>; body: unknown }>;
}

/** Wraps a handler. It throws to refuse; `next` gives what the handler answered, or throws what it threw. */
export type Interceptor = (visit: Visit, next: () => Promise<unknown>) => Promise<unknown>;

/** A request whose query and body have passed the operation's schemas. */
export interface Call<Params = Record<string, string>, Query = unknown, Body = unknown> extends Asked {
  params: Params;
  query: Query;
  body: Body;
  /** The body as it was sent, for numbers that must keep every digit. */
  bodyText: string | undefined;
  ifMatch: string | undefined;
  idempotencyKey: string | undefined;
}

interface ReplyOptions {
  status?: number;
  etag?: string;
  /** A Set-Cookie header. */
  cookie?: string;
  /** Sentences for Warning headers, which an answer without a body can carry too. */
  warnings?: string[];
}

/** An answer with headers, or with another status than the operation's. */
export class Reply<T> implements ReplyOptions {
  readonly data: T;
  readonly status: number | undefined;
  readonly etag: string | undefined;
  readonly cookie: string | undefined;
  readonly warnings: string[];

  constructor(data: T, { status, etag, cookie, warnings = [] }: ReplyOptions) {
    this.data = data;
    this.status = status;
    this.etag = etag;
    this.cookie = cookie;
    this.warnings = warnings;
  }
}

export interface Download {
  fileName: string;
  type: string;
  content: AsyncIterable<string | Uint8Array>;
}

/** A stream's headers are sent with its first item, so an error before that is an ordinary problem document. */
type Answer<O> = O extends { stream: true }
  ? AsyncIterable<ResultOf<O>>
  : O extends { download: object }
    ? Download | (O extends { response: object } ? Reply<ResultOf<O>> : never)
    : ResultOf<O> | Reply<ResultOf<O>>;

export type Handler<Id extends OperationId> = (
  call: Call<ParamsOf<Operations[Id]>, QueryOf<Operations[Id]>, BodyOf<Operations[Id]>>,
) => Answer<Operations[Id]> | Promise<Answer<Operations[Id]>>;

export type Handlers = { [Id in OperationId]?: Handler<Id> };

export interface RawRequest extends Asked {
  method: string;
  /** The decoded segments below the mount's path. */
  segments: string[];
  query: URLSearchParams;
  /** Parsed JSON; undefined when there is no body. */
  body: unknown;
}

export interface RawReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string | string[]>;
}

/** Routes outside the operation table, which speak another product's API or protocol. */
export interface Mount {
  path: string;
  /** It needs no sign-in. */
  isPublic?: true;
  handle(request: RawRequest): Promise<RawReply>;
  /** Puts any failure, those of sign-in and parsing included, into that product's error shape. */
  refuse(error: HeddleError): RawReply;
}
