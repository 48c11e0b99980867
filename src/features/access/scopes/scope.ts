import type { ListQuery, Page } from '../../../contract/list.ts';
import type { BodyOf, ParamsOf, QueryOf, ResultOf } from '../../../contract/operation.ts';
import type { OperationId, Operations } from '../../../contract/operations.ts';
import type { Granted } from '../../../contract/rights.ts';
import { pageOf } from '../../../platform/listing.ts';
import type { Permit, Place } from '../permit.ts';

/** A call by someone who has its permission somewhere. `query` and `body` are the very objects that the handler gets. */
export interface Asking<Params = Record<string, string>, Query = Record<string, unknown>, Body = unknown> {
  permit: Permit;
  permission: Granted;
  params: Params;
  query: Query;
  body: Body;
}

/** Says where a call lies: it refuses the call, or lets it go on and cuts the answer down to what the caller may see. */
export type Scope<A = Asking, Answer = unknown> = (
  asking: A,
  next: () => Promise<Answer>,
) => Promise<unknown>;

export type Scopes = {
  [Id in OperationId]?: Scope<
    Asking<ParamsOf<Operations[Id]>, QueryOf<Operations[Id]>, BodyOf<Operations[Id]>>,
    ResultOf<Operations[Id]>
  >;
};

type Anyone = Pick<Asking, 'permit' | 'permission'>;
type Eventually<T> = T | Promise<T>;

/** For a call that touches nothing of any namespace, or that is narrowed or guarded further in. */
export const anywhere = (_: unknown, next: () => Promise<unknown>): Promise<unknown> => next();

/** Lets the call go on once `check` has not thrown. */
export function after<A>(check: (asking: A) => Eventually<void>): Scope<A> {
  return async (asking, next) => {
    await check(asking);
    return next();
  };
}

/** Needs the operation's permission in each of the places. */
export function at<A extends Anyone>(find: (asking: A) => Eventually<Place | Place[]>): Scope<A> {
  return after(async (asking) => {
    for (const place of [await find(asking)].flat()) asking.permit.require(asking.permission, place);
  });
}

/** For a list that fits in memory: asks for all of it, and pages what the caller may see. */
export function keeping<A extends { query: object }, T>(
  test: (asking: A) => Eventually<(item: T) => boolean>,
): Scope<A, Page<T>> {
  return async (asking, next) => {
    const { limit, offset } = asking.query as ListQuery;
    Object.assign(asking.query, { limit: Number.MAX_SAFE_INTEGER, offset: 0 });
    const { items } = await next();
    return pageOf(items.filter(await test(asking)), { limit, offset });
  };
}

/** For a list that its store pages: tells the store whose items to look among. */
export function among<A extends { query: object }>(owners: (asking: A) => Promise<string[]>): Scope<A> {
  return after(async (asking) => void Object.assign(asking.query, { only: await owners(asking) }));
}
