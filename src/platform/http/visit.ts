import type { Request } from 'express';
import type { Asked, Interceptor, Peer, Visit } from './handlers.ts';

export function peerOf({ ip = '', protocol, headers }: Request): Peer {
  return { address: ip, origin: `${protocol}://${headers.host ?? ''}`.toLowerCase(), headers };
}

export function visitOf(
  request: Request,
  route: Pick<Visit, 'id' | 'route' | 'isPublic'>,
  read: Visit['input'],
): Visit {
  const { segments = [], ...params } = request.params;
  let input: ReturnType<Visit['input']> | undefined;
  return {
    ...route,
    method: request.method,
    path: request.baseUrl + request.path,
    params: params as Record<string, string>,
    segments: (segments as string[]).filter(Boolean),
    peer: peerOf(request),
    identity: { name: 'anonymous', groups: [], via: 'none', admin: false },
    sees: () => true,
    input: () => (input ??= read()),
  };
}

export function askedIn({ identity, sees, peer }: Visit, signal: AbortSignal): Asked {
  return { caller: identity.name, identity, sees, peer, signal };
}

/** Runs `handle` inside the interceptors, the first of them outermost. */
export function intercepted<T>(
  [first, ...rest]: Interceptor[],
  visit: Visit,
  handle: () => Promise<T>,
): Promise<T> {
  return first ? (first(visit, async () => intercepted(rest, visit, handle)) as Promise<T>) : handle();
}
