import type { BodyOf, ParamsOf, QueryOf, ResultOf } from '../../contract/operation.ts';
import type { OperationId, Operations } from '../../contract/operations.ts';
import type { HeddleError } from '../errors.ts';

/** A request whose query and body have passed the operation's schemas. */
export interface Call<Params = Record<string, string>, Query = unknown, Body = unknown> {
  params: Params;
  query: Query;
  body: Body;
  /** The body as it was sent, for numbers that must keep every digit. */
  bodyText: string | undefined;
  /** Who is asking, for revisions and history. */
  caller: string;
  ifMatch: string | undefined;
  idempotencyKey: string | undefined;
  /** Aborts when the caller goes away or the server stops. */
  signal: AbortSignal;
}

/** An answer with an ETag, or with another status than the operation's. */
export class Reply<T> {
  readonly data: T;
  readonly status: number | undefined;
  readonly etag: string | undefined;

  constructor(data: T, { status, etag }: { status?: number; etag?: string }) {
    this.data = data;
    this.status = status;
    this.etag = etag;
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
    ? Download
    : ResultOf<O> | Reply<ResultOf<O>>;

export type Handler<Id extends OperationId> = (
  call: Call<ParamsOf<Operations[Id]>, QueryOf<Operations[Id]>, BodyOf<Operations[Id]>>,
) => Answer<Operations[Id]> | Promise<Answer<Operations[Id]>>;

export type Handlers = { [Id in OperationId]?: Handler<Id> };

export interface RawRequest {
  method: string;
  /** The decoded segments below the mount's path. */
  segments: string[];
  query: URLSearchParams;
  /** Parsed JSON; undefined when there is no body. */
  body: unknown;
  caller: string;
  signal: AbortSignal;
}

export interface RawReply {
  status: number;
  body?: unknown;
  headers?: Record<string, string>;
}

/** Routes outside the operation table, which speak another product's API. They need the same sign-in. */
export interface Mount {
  path: string;
  handle(request: RawRequest): Promise<RawReply>;
  /** Puts any failure, those of sign-in and parsing included, into that product's error shape. */
  refuse(error: HeddleError): RawReply;
}
