import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { createServer as createTlsServer, type ServerOptions } from 'node:https';
import {
  connect,
  createServer as createTcpServer,
  type AddressInfo,
  type Server,
  type Socket,
} from 'node:net';
import { text } from 'node:stream/consumers';

export interface SeenRequest {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, string | string[] | undefined>;
  body: string;
}

interface Answer {
  status: number;
  body?: unknown;
}

/** Gives an answer of its own, drops the connection, never answers, or lets the request through (undefined). */
export type Fault = (
  request: SeenRequest,
  forward: () => Promise<{ status: number; body: string }>,
) => Answer | 'drop' | 'hang' | undefined | Promise<Answer | 'drop' | 'hang' | undefined>;

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Stands in front of a real HTTP server, to record requests and inject the faults that it will not produce on demand. */
export async function startHttpProxy(target: string, tls?: ServerOptions) {
  const { origin, pathname } = new URL(target);
  const listener: RequestListener = (incoming, response) => {
    const relay = async () => {
      const request = {
        method: incoming.method!,
        path: incoming.url!,
        headers: incoming.headers,
        body: await text(incoming),
      };
      proxy.requests.push(request);
      const forward = async () => {
        const headers = { 'content-type': incoming.headers['content-type'] ?? 'application/json' };
        const answer = await fetch(origin + request.path, {
          method: request.method,
          headers,
          body: request.body || undefined,
        });
        return { status: answer.status, body: await answer.text() };
      };
      const outcome = (await proxy.fault?.(request, forward)) ?? (await forward());
      if (outcome === 'hang') return;
      if (outcome === 'drop') throw new Error('dropped');
      response.writeHead(outcome.status, { 'content-type': 'application/json' });
      response.end(typeof outcome.body === 'string' ? outcome.body : JSON.stringify(outcome.body));
    };
    relay().catch(() => response.destroy());
  };
  const server = tls ? createTlsServer(tls, listener) : createServer(listener);
  const proxy = {
    url: `${tls ? 'https' : 'http'}://127.0.0.1:${await listen(server)}${pathname.replace(/\/$/, '')}`,
    requests: [] as SeenRequest[],
    fault: undefined as Fault | undefined,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
  return proxy;
}

/** Stands in front of any server on loopback. While it is down, it cuts every connection. */
export async function startTcpProxy(targetPort: number) {
  const sockets = new Set<Socket>();
  let down = false;
  const server = createTcpServer((client) => {
    if (down) return void client.destroy();
    const upstream = connect(targetPort, '127.0.0.1');
    for (const [from, to] of [
      [client, upstream],
      [upstream, client],
    ] as const) {
      sockets.add(from);
      from.pipe(to);
      from.on('error', () => {}).on('close', () => sockets.delete(from) && to.destroy());
    }
  });
  const setDown = (value: boolean) => {
    down = value;
    if (down) for (const socket of sockets) socket.destroy();
  };
  return {
    port: await listen(server),
    setDown,
    close() {
      setDown(true);
      server.close();
    },
  };
}
