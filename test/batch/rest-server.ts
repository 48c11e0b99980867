import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';

export interface Seen {
  method: string;
  /** With its query, as it was sent. */
  path: string;
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: string;
  /** How many requests came before it. */
  index: number;
  time: number;
}

interface Reply {
  status?: number;
  headers?: Record<string, string>;
  /** Sent as JSON, unless it is text or bytes. */
  body?: unknown;
}

/** One that gives nothing has dealt with the response itself. */
export type Responder = (request: Seen, response: ServerResponse) => Reply | void;

/** An API on loopback that records what it is asked. */
export async function startApi(respond: Responder) {
  const requests: Seen[] = [];
  const server = createServer((incoming, response) => {
    void text(incoming).then((body) => {
      const { method = '', url: path = '', headers } = incoming;
      const query = new URL(path, origin).searchParams;
      requests.push({ method, path, query, headers, body, index: requests.length, time: Date.now() });
      const reply = respond(requests.at(-1)!, response);
      if (!reply) return;
      const isRaw = typeof reply.body === 'string' || Buffer.isBuffer(reply.body);
      response
        .writeHead(reply.status ?? 200, reply.headers)
        .end(isRaw ? reply.body : JSON.stringify(reply.body));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    origin,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

/** Gives what starts APIs, which run until the file's tests end. */
export function useApis(): typeof startApi {
  const started: ReturnType<typeof startApi>[] = [];
  afterAll(async () => (await Promise.all(started)).forEach((api) => api.close()));
  return (respond) => {
    started.push(startApi(respond));
    return started.at(-1)!;
  };
}
