import type { Static, TObject, TSchema } from 'typebox';

export const API_BASE = '/api/v1';

/** What a caller must be allowed. `signed-in` needs no grant; `records` covers the content of topics and dead letters. */
export type Permission = 'public' | 'signed-in' | 'view' | 'records' | 'operate' | 'edit' | 'admin';

export interface Operation {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Below API_BASE, with `{name}` for each parameter. */
  path: string;
  summary: string;
  description?: string;
  permission: Permission;
  /** It changes nothing, though neither its method nor its permission says so. */
  reads?: true;
  query?: TObject;
  body?: TSchema;
  /** The body is a file, not JSON. */
  upload?: { type: string; maxMb: number };
  /** It takes an `Idempotency-Key` header. */
  idempotent?: true;
  /** The answer is a file of one of these media types. */
  download?: readonly string[];
  /** Absent for a download, or an answer of 204. */
  response?: TSchema;
  /** 200 unless given. */
  status?: 201 | 202;
  /** The answer is JSON Lines, each of the `response` shape, for as long as the caller listens. */
  stream?: true;
}

/** Whether it may change something, unless it is asked for a dry run. */
export function isChange({ method, permission, reads }: Operation): boolean {
  return method !== 'GET' && permission !== 'view' && permission !== 'records' && !reads;
}

export type OperationGroup<G extends string, T> = { [K in keyof T & string as `${G}.${K}`]: T[K] };

/** Names operations `<group>.<verb>`. The group is also their heading in the API reference. */
export function operationGroup<G extends string, const T extends Record<string, Operation>>(
  group: G,
  operations: T,
): OperationGroup<G, T> {
  const entries = Object.entries(operations).map(([verb, operation]) => [`${group}.${verb}`, operation]);
  return Object.fromEntries(entries) as OperationGroup<G, T>;
}

type ParamNames<P> = P extends `${string}{${infer Name}}${infer Rest}` ? Name | ParamNames<Rest> : never;

export type ParamsOf<O extends Operation> = Record<ParamNames<O['path']>, string>;
export type QueryOf<O> = O extends { query: infer Q extends TSchema } ? Static<Q> : Record<string, never>;
export type BodyOf<O> = O extends { body: infer B extends TSchema }
  ? Static<B>
  : O extends { upload: object }
    ? Uint8Array
    : undefined;
export type ResultOf<O> = O extends { response: infer R extends TSchema } ? Static<R> : void;

/** Rewrites each `{name}` of an operation's path. */
export function fillPath(path: string, fill: (name: string) => string): string {
  return path.replace(/\{(\w+)\}/g, (_, name: string) => fill(name));
}
