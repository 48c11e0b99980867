import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { isIPv6, type AddressInfo } from 'node:net';
import { setFlagsFromString } from 'node:v8';
import { DEFAULT_NAME } from '../contract/systems.ts';
import type { Config, Environment } from '../platform/config.ts';
import { HeddleError, messageOf } from '../platform/errors.ts';
import { createApp } from '../platform/http/app.ts';
import type { Handlers } from '../platform/http/handlers.ts';
import { packagePath } from '../platform/package-files.ts';
import { wireFeatures } from './features.ts';
import { openPlatform, type ServerOptions } from './open-platform.ts';
import { Startup } from './startup.ts';

export { dataDirOf, loadConfig, type Environment } from '../platform/config.ts';
export { HeddleError };
export { startRunner } from './runner.ts';

const DRAIN_MS = 2000;

export interface RunningServer {
  url: string;
  /** Rejects if the database, once it can be reached, turns out to be unusable. It never resolves. */
  failed: Promise<never>;
  /** Finishes the requests and passes in progress, and gives up the leases. */
  stop(): Promise<void>;
}

async function listen(server: Server, { host, port, tls }: Config): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((cause: unknown) => {
    const hint = 'Choose another with HEDDLE_PORT or --port.';
    throw new HeddleError('unavailable', `Port ${port} cannot be used: ${messageOf(cause)}`, { hint, cause });
  });
  return `${tls ? 'https' : 'http'}://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`;
}

async function drain(server: Server): Promise<void> {
  const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(cutOff);
}

/**
 * Starts a server from settings by variable name. If MongoDB is down, it listens all the same, says so, and goes on
 * when MongoDB is back. Throws a `HeddleError`: `invalid` for a setting, another code for the surroundings.
 */
export async function startServer(
  environment: Environment,
  options: ServerOptions = {},
): Promise<RunningServer> {
  // On a large machine V8 lets the heap grow to four times what is live, and every sweep leaves garbage to fill it.
  setFlagsFromString('--heap-growing-percent=60');
  const { platform, loops } = openPlatform(environment, options);
  const { config, log, db } = platform;
  const { features, health, batch } = wireFeatures(platform);
  features.push(batch.runners.working(DEFAULT_NAME));
  const startup = new Startup(platform, features);

  const app = createApp(platform, {
    handlers: Object.assign({}, ...features.map((feature) => feature.handlers)) as Handlers,
    mounts: features.flatMap((feature) => feature.mounts ?? []),
    interceptors: features.flatMap((feature) => feature.intercept ?? []),
    consoleDir: packagePath('dist', 'console'),
    requireStarted: () => startup.require(),
    async requireReady() {
      startup.require();
      await db.command({ ping: 1 });
    },
    async metrics() {
      const { text, databaseUp } = await health.metrics();
      const stored = databaseUp ? features.flatMap((feature) => feature.metrics?.() ?? []) : [];
      return [text, ...(await Promise.all([platform.processMetrics.metrics(), ...stored]))];
    },
  });
  const server = config.tls ? createTlsServer(config.tls, app) : createServer(app);
  const stopping = new AbortController();
  const stop = async (): Promise<void> => {
    stopping.abort();
    await Promise.all([drain(server), loops.stop()]);
    await Promise.all(features.flatMap((feature) => feature.close?.() ?? []));
    await db.client.close();
  };

  try {
    const url = await listen(server, config);
    const prepared = (await startup.attempt()) ? Promise.resolve() : startup.keepTrying(stopping.signal);
    const failed = new Promise<never>((_, reject) => {
      prepared.then(
        () => loops.start(features.flatMap((feature) => feature.loops ?? [])),
        (error: Error) => stopping.signal.aborted || reject(error),
      );
    });
    log.info({ url }, 'listening');
    return { url, failed, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
