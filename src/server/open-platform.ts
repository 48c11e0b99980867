import type { DestinationStream } from 'pino';
import { collectDefaultMetrics, Registry } from 'prom-client';
import { systemClock, type Clock } from '../platform/clock.ts';
import { loadConfig, type Environment } from '../platform/config.ts';
import type { Platform } from '../platform/feature.ts';
import { Leases } from '../platform/lease.ts';
import { createLog } from '../platform/log.ts';
import { Loops } from '../platform/loop.ts';
import { Membership } from '../platform/membership.ts';
import { openDatabase } from '../platform/mongo.ts';
import { SecretBox } from '../platform/secret-box.ts';
import { Validator } from '../platform/validation.ts';

export interface ServerOptions {
  clock?: Clock;
  logStream?: DestinationStream;
}

function processMetrics(): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  // These three are gauges with a counter's suffix, which promtool refuses.
  for (const kind of ['handles', 'requests', 'resources'])
    register.removeSingleMetric(`nodejs_active_${kind}_total`);
  return register;
}

/** Connects to nothing yet. Throws `invalid` for a setting. */
export function openPlatform(
  environment: Environment,
  options: ServerOptions,
): { platform: Platform; loops: Loops } {
  const config = loadConfig(environment);
  const log = createLog(config.logLevel, options.logStream);
  const db = openDatabase(config.mongoUrl);
  const leases = new Leases(db);
  const secrets = new SecretBox(config.secretKey, config.oldSecretKeys);
  const membership = new Membership({ db, leases, secrets, log }, `${config.runnerName}/${process.pid}`);
  const loops = new Loops(leases, membership, log);
  const platform: Platform = {
    config,
    log,
    db,
    leases,
    loops,
    clock: options.clock ?? systemClock,
    secrets,
    membership,
    validator: new Validator(),
    processMetrics: processMetrics(),
  };
  return { platform, loops };
}
