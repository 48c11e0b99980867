import { once } from 'node:events';
import { pipeline } from 'node:stream/promises';
import { Router, type Request, type RequestHandler, type Response } from 'express';
import { Shape } from '../../contract/fields.ts';
import { fillPath, type Operation } from '../../contract/operation.ts';
import { operations, type OperationId } from '../../contract/operations.ts';
import { HeddleError, summarize } from '../errors.ts';
import type { Logger } from '../log.ts';
import { Validator } from '../validation.ts';
import { readBody, readUpload } from './body.ts';
import { Reply, type Call, type Download, type Handlers, type Mount, type Visit } from './handlers.ts';
import { explain } from './problem.ts';
import { askedIn, visitOf } from './visit.ts';

export interface RouteContext {
  log: Logger;
  validator: Validator;
  /** Gives what `handle` answers, unless the request is refused on its way there. */
  serve<T>(visit: Visit, handle: () => Promise<T>): Promise<T>;
}

const NO_QUERY = Shape({});
const HEARTBEAT_MS = 15_000;

function departure(response: Response): AbortSignal {
  const controller = new AbortController();
  response.once('close', () => {
    if (!response.writableFinished) controller.abort(new HeddleError('bad_request', 'The caller went away.'));
  });
  return controller.signal;
}

function readQuery(
  request: Request,
  { query: schema = NO_QUERY }: Operation,
  validator: Validator,
): Record<string, unknown> {
  const query: Record<string, unknown> = { ...request.query };
  for (const [key, field] of Object.entries(schema.properties)) {
    const { type, items } = field as { type?: string; items?: { enum?: unknown } };
    if (query[key] === '' && type !== 'string') delete query[key];
    else if (items?.enum && typeof query[key] === 'string') query[key] = query[key].split(',');
  }
  const errors = validator.errors(schema, query);
  if (errors.length > 0)
    throw new HeddleError('bad_request', `In the query, ${summarize(errors)}`, { errors });
  return query;
}

async function sendLines(
  response: Response,
  lines: AsyncIterable<unknown>,
  signal: AbortSignal,
): Promise<void> {
  response.type('application/x-ndjson').set('x-accel-buffering', 'no');
  // Proxies and clients give up on a silent answer.
  const heartbeat = setInterval(
    () => response.headersSent && !response.writableEnded && response.write('\n'),
    HEARTBEAT_MS,
  );
  response.once('close', () => clearInterval(heartbeat));
  for await (const line of lines) {
    if (signal.aborted) return;
    if (!response.write(`${JSON.stringify(line)}\n`)) await once(response, 'drain', { signal });
  }
  response.end();
}

function bind(
  id: OperationId,
  handler: (call: Call) => unknown,
  context: RouteContext,
  queries: Validator,
): RequestHandler {
  const operation: Operation = operations[id];
  return async (request, response) => {
    response.locals.operation = id;
    const signal = departure(response);
    const route = { id, route: id, isPublic: operation.permission === 'public' };
    const visit = visitOf(request, route, async () => ({
      query: readQuery(request, operation, queries),
      body: operation.upload
        ? await readUpload(request, response, operation.upload.maxMb)
        : operation.body &&
          context.validator.check(operation.body, (await readBody(request, response)) ?? {}),
    }));
    const answer = await context.serve(visit, async () =>
      handler({
        ...(await visit.input()),
        ...askedIn(visit, signal),
        params: visit.params,
        bodyText: request.body as string | undefined,
        ifMatch: request.headers['if-match'],
        idempotencyKey: request.get('idempotency-key') || undefined,
      }),
    );
    if (operation.download && !(answer instanceof Reply)) {
      const { fileName, type, content } = answer as Download;
      return pipeline(content, response.attachment(fileName).type(type));
    }
    if (operation.stream) return sendLines(response, answer as AsyncIterable<unknown>, signal);
    const reply = answer instanceof Reply ? answer : new Reply(answer, {});
    if (reply.etag) response.set('etag', reply.etag);
    if (reply.cookie) response.set('set-cookie', reply.cookie);
    for (const text of reply.warnings)
      response.append('warning', `299 - ${JSON.stringify(text.replace(/[^ -~]/g, '?'))}`);
    if (operation.response) response.status(reply.status ?? operation.status ?? 200).json(reply.data);
    else response.status(204).end();
  };
}

/** Binds each operation of the table to its handler. */
export function operationRoutes(handlers: Handlers, context: RouteContext): Router {
  const router = Router({ caseSensitive: true });
  const queries = new Validator({ coerce: true });
  const methods = new Map<string, string[]>();
  for (const id of Object.keys(operations) as OperationId[]) {
    const { method, path: template }: Operation = operations[id];
    const handler = handlers[id] as ((call: Call) => unknown) | undefined;
    if (!handler) throw new Error(`No feature handles the operation ${id}.`);
    const path = fillPath(template, (name) => `:${name}`);
    router[method.toLowerCase() as Lowercase<typeof method>](path, bind(id, handler, context, queries));
    methods.set(path, [...(methods.get(path) ?? []), method]);
  }
  for (const [path, allowed] of methods) {
    router.all(path, (request, response) => {
      response.set('allow', allowed.join(', '));
      throw new HeddleError(
        'method_not_allowed',
        `This path takes ${allowed.join(', ')}, not ${request.method}.`,
      );
    });
  }
  return router;
}

export function mountRoute(mount: Mount, context: RouteContext): RequestHandler {
  return async (request, response) => {
    response.locals.operation = mount.path;
    const signal = departure(response);
    const query = new URLSearchParams(request.url.split(/\?(.*)/s)[1]);
    const route = { id: undefined, route: mount.path, isPublic: mount.isPublic ?? false };
    const visit = visitOf(request, route, async () => ({
      query: Object.fromEntries(query),
      body: await readBody(request, response),
    }));
    const { method, segments } = visit;
    const answer = async (): ReturnType<Mount['handle']> =>
      context.serve(visit, async () =>
        mount.handle({ ...(await visit.input()), ...askedIn(visit, signal), method, segments, query }),
      );
    const {
      status,
      body,
      headers = {},
    } = await answer().catch((error: unknown) => mount.refuse(explain(error, context.log)));
    response.status(status).set(headers);
    if (body === undefined) response.end();
    else response.json(body);
  };
}
