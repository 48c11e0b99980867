import type { Registry } from 'prom-client';
import type { Clock } from './clock.ts';
import type { Config } from './config.ts';
import type { Handlers, Interceptor, Mount } from './http/handlers.ts';
import type { Leases } from './lease.ts';
import type { Logger } from './log.ts';
import type { Loop, Loops } from './loop.ts';
import type { Membership } from './membership.ts';
import type { Db } from './mongo.ts';
import type { SecretBox } from './secret-box.ts';
import type { Validator } from './validation.ts';

/** What the server gives to every feature. */
export interface Platform {
  config: Config;
  log: Logger;
  clock: Clock;
  db: Db;
  leases: Leases;
  loops: Pick<Loops, 'wake' | 'wakeAll' | 'heldKeys' | 'waiting'>;
  membership: Membership;
  secrets: SecretBox;
  validator: Validator;
  /** For what this process measures about itself. Stored state is reported through `Feature.metrics`. */
  processMetrics: Registry;
}

/** What a feature gives to the server. */
export interface Feature {
  /** Creates collections and indexes. It runs at every start, in order of registration, before any request or loop. */
  prepare?(): Promise<void>;
  handlers?: Handlers;
  mounts?: Mount[];
  /** Runs around every operation and mount. That of an earlier feature is further out. */
  intercept?: Interceptor;
  loops?: Loop[];
  /** Prometheus's text, from stored state alone. A long one comes in pieces, which are made as they are sent. */
  metrics?(): Promise<string | Iterable<string>>;
  /** Runs after the loops have stopped. */
  close?(): Promise<void>;
}
