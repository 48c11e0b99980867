import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import compression from 'compression';
import express, { type ErrorRequestHandler, type Express, type RequestHandler } from 'express';
import helmet from 'helmet';
import { Histogram, Registry } from 'prom-client';
import { API_BASE } from '../../contract/operation.ts';
import { HeddleError } from '../errors.ts';
import type { Platform } from '../feature.ts';
import { refuseOtherSites } from './guard.ts';
import type { Handlers, Interceptor, Mount } from './handlers.ts';
import { explain, sendProblem } from './problem.ts';
import { mountRoute, operationRoutes, type RouteContext } from './routes.ts';
import { intercepted, peerOf, visitOf } from './visit.ts';

export interface Site {
  handlers: Handlers;
  mounts: Mount[];
  interceptors: Interceptor[];
  consoleDir: string;
  metrics(): Promise<(string | Iterable<string>)[]>;
  /** Throws `unavailable`, with the reason, until the database has been prepared. */
  requireStarted(): void;
  /** Throws unless requests can be served now. */
  requireReady(): Promise<void>;
}

/** These answer without a database. */
const ALWAYS_SERVED = new Set(['server.info', 'server.status', 'server.openapi', '/metrics']);

function measureRequests({ processMetrics, log }: Platform): RequestHandler {
  const durations = new Histogram({
    name: 'heddle_http_request_duration_seconds',
    help: 'Time taken to answer API requests.',
    labelNames: ['operation', 'status'],
    buckets: [0.01, 0.05, 0.25, 1, 5],
    registers: [processMetrics],
  });
  return (request, response, next) => {
    const stop = durations.startTimer();
    response.once('finish', () => {
      const { operation } = response.locals as { operation?: string };
      if (!operation) return;
      const labels = { operation, status: response.statusCode };
      const fields = {
        ...labels,
        path: request.originalUrl.split('?')[0],
        ms: Math.round(stop(labels) * 1000),
      };
      log[request.method === 'GET' ? 'debug' : 'info'](fields, 'request');
    });
    next();
  };
}

/** The console is built with relative links, which would break on every page but the first. */
function consolePage(dir: string, basePath: string): RequestHandler {
  return async (_request, response) => {
    const html = await readFile(join(dir, 'index.html'), 'utf8').catch(() => {
      throw new HeddleError('not_found', 'The console has not been built.', { hint: 'Run `npm run build`.' });
    });
    response.type('html').send(html.replaceAll('="./', () => `="${basePath}/`));
  };
}

/** A proxy may pass the base path on, or take it off. */
function stripBasePath(basePath: string): RequestHandler {
  return (request, _response, next) => {
    const rest = request.url.slice(basePath.length);
    if (request.url.startsWith(basePath) && /^(?:$|[/?])/.test(rest)) request.url = rest.replace(/^\/?/, '/');
    next();
  };
}

/** Lets other requests in between, since a large cluster's metrics are many megabytes. */
async function* piecesOf(parts: (string | Iterable<string>)[]): AsyncGenerator<string> {
  for (const part of parts) {
    for (const piece of typeof part === 'string' ? [part] : part) {
      yield piece;
      await nextTurn();
    }
  }
}

export function createApp(platform: Platform, site: Site): Express {
  const { config, log, validator } = platform;
  const context: RouteContext = {
    log,
    validator,
    serve(visit, handle) {
      if (!ALWAYS_SERVED.has(visit.route)) site.requireStarted();
      return intercepted(site.interceptors, visit, handle);
    },
  };
  const noRoute: RequestHandler = (request) => {
    throw new HeddleError(
      'not_found',
      `There is no route ${request.method} ${request.originalUrl.split('?')[0]}.`,
      {
        hint: `The routes are listed in ${API_BASE}/openapi.json.`,
      },
    );
  };
  const onError: ErrorRequestHandler = (error, _request, response, _next) => {
    if (response.destroyed) return;
    const explained = explain(error, log);
    if (response.headersSent) response.destroy();
    else sendProblem(response, explained);
  };

  const app = express();
  app.set('etag', false);
  app.set('trust proxy', config.trustedProxies);
  // Both would bind every port of the host name to HTTPS, which is not Heddle's to decide.
  const directives = {
    upgradeInsecureRequests: null,
    fontSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
  };
  app.use(helmet({ contentSecurityPolicy: { directives }, strictTransportSecurity: false }));
  if (config.basePath) app.use(stripBasePath(config.basePath));
  app.use((request, response, next) => {
    // An ETag covers a resource's spec, not its live status, so it must never turn a read into a 304.
    delete request.headers['if-none-match'];
    response.set('cache-control', 'no-store');
    next();
  });
  // The sign-in feature does the same for what it intercepts, where a refusal is audited.
  const guard: RequestHandler = (request, _response, next) => {
    if (!config.needsSignIn) refuseOtherSites(peerOf(request));
    next();
  };
  app.get('/healthz', guard, (_request, response) => void response.json({ status: 'ok' }));
  app.get('/readyz', guard, async (_request, response) => {
    await site.requireReady();
    response.json({ status: 'ready' });
  });
  app.get('/metrics', async (request, response) => {
    const route = { id: undefined, route: '/metrics', isPublic: true };
    const visit = visitOf(request, route, async () => ({ query: {}, body: undefined }));
    const parts = await context.serve(visit, () => site.metrics());
    response.setHeader('content-type', Registry.PROMETHEUS_CONTENT_TYPE);
    await pipeline(piecesOf(parts), response).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ERR_STREAM_PREMATURE_CLOSE') throw error;
    });
  });
  app.use(measureRequests(platform));
  app.use(API_BASE, operationRoutes(site.handlers, context));
  for (const mount of site.mounts) app.all(`${mount.path}{/*segments}`, mountRoute(mount, context));
  app.use(guard);
  app.use('/api', noRoute);
  const setHeaders = (response: express.Response): void =>
    void response.set('cache-control', 'max-age=31536000, immutable');
  app.use('/assets', compression(), express.static(join(site.consoleDir, 'assets'), { setHeaders }), noRoute);
  app.use(express.static(site.consoleDir, { index: false }));
  app.get('/{*page}', consolePage(site.consoleDir, config.basePath));
  app.use(noRoute, onError);
  return app;
}
