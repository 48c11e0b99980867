import { ConnectError, type ConnectorInfo, type ConnectorStatus } from '../../adapters/connect/index.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import type { RawReply, RawRequest } from '../../platform/http/handlers.ts';
import type { Connect } from '../connect/index.ts';
import { requireAccess, type Engines } from '../engines/index.ts';
import type { JobEngine, Jobs } from '../jobs/index.ts';
import { scrub } from '../resources/index.ts';
import { forward, Refusal, refuse, type Exchange } from './exchange.ts';
import {
  cleaned,
  listConnectors,
  maskedInfo,
  readConfig,
  readOffsets,
  readTasks,
  readTaskStatus,
  scrubbedStatus,
  secretsOf,
  validate,
} from './reads.ts';
import { ConnectorWrites } from './writes.ts';

type Route = Partial<Record<string, (exchange: Exchange) => Promise<RawReply>>>;

const forwardWith =
  (need: 'manage' | 'operate') =>
  (exchange: Exchange): Promise<RawReply> => {
    requireAccess(exchange.engine.masked, need);
    return forward(exchange);
  };

/** Only what is listed is served: a route that Heddle does not know might answer with secrets. */
function routesOf(writes: ConnectorWrites): Record<string, Route> {
  const changeOffsets = (exchange: Exchange): Promise<RawReply> => writes.changeOffsets(exchange);
  return {
    '': { GET: forward },
    health: { GET: forward },
    connectors: { GET: listConnectors, POST: (exchange) => writes.create(exchange) },
    'connectors/*': {
      GET: cleaned<ConnectorInfo>(maskedInfo),
      DELETE: (exchange) => writes.delete(exchange),
    },
    'connectors/*/config': {
      GET: readConfig,
      PUT: (exchange) => writes.putConfig(exchange),
      PATCH: (exchange) => writes.patchConfig(exchange),
    },
    'connectors/*/status': { GET: cleaned<ConnectorStatus>(scrubbedStatus) },
    'connectors/*/pause': { PUT: (exchange) => writes.change(exchange, 'pause') },
    'connectors/*/resume': { PUT: (exchange) => writes.change(exchange, 'resume') },
    'connectors/*/stop': { PUT: (exchange) => writes.change(exchange, 'stop') },
    'connectors/*/restart': { POST: (exchange) => writes.restart(exchange) },
    'connectors/*/tasks': { GET: readTasks },
    'connectors/*/tasks/*/status': { GET: readTaskStatus },
    'connectors/*/tasks/*/restart': { POST: forwardWith('operate') },
    'connectors/*/offsets': { GET: readOffsets, PATCH: changeOffsets, DELETE: changeOffsets },
    'connectors/*/topics': { GET: forward },
    'connectors/*/topics/reset': { PUT: forwardWith('manage') },
    'connector-plugins': { GET: forward },
    'connector-plugins/*/config': { GET: forward },
    'connector-plugins/*/config/validate': { PUT: validate },
    'admin/loggers': { GET: forward },
    'admin/loggers/*': { GET: forward, PUT: forwardWith('manage') },
  };
}

/** A segment of only dots would lead the forwarded request to another route. */
function matches(pattern: string, segments: string[]): boolean {
  const parts = pattern.split('/').filter(Boolean);
  return (
    parts.length === segments.length &&
    parts.every((part, index) => (part === '*' ? !/^\.+$/.test(segments[index]!) : part === segments[index]))
  );
}

/** The worker's own refusals may quote the config that it holds, or the one that was sent. */
async function scrubRefusal(error: unknown, exchange: Exchange): Promise<never> {
  if (!(error instanceof ConnectError) || error.status === 404) throw error;
  const { body, plugins, segments } = exchange;
  const sent = Object.entries((body ?? {}) as object).filter(
    (entry): entry is [string, string] => typeof entry[1] === 'string',
  );
  const held = segments[0] === 'connectors' && exchange.name ? await secretsOf(exchange).catch(() => []) : [];
  throw new Refusal(
    error.status,
    scrub(error.reason, [...held, ...(await plugins.conceal(Object.fromEntries(sent))).secrets]),
  );
}

/** Kafka Connect's REST API at /connect/{engine}. Reads come from the worker, masked; writes go through jobs. */
export function connectApi(
  platform: Platform,
  parts: { engines: Engines; jobs: Jobs; connect: Connect; type: JobEngine },
): Feature {
  const routes = Object.entries(routesOf(new ConnectorWrites(platform, parts.jobs, parts.type)));

  async function handle(request: RawRequest): Promise<RawReply> {
    const [engineName = '', ...segments] = request.segments;
    const engine = await parts.engines.get(engineName);
    const [, route] = routes.find(([pattern]) => matches(pattern, segments)) ?? [];
    if (!route) throw new Refusal(404, 'HTTP 404 Not Found');
    const serve = route[request.method];
    if (!serve) throw new Refusal(405, 'HTTP 405 Method Not Allowed');
    const exchange = { ...request, ...parts.connect.open(engine), engine, segments, name: segments[1] ?? '' };
    return serve(exchange).catch((error: unknown) => scrubRefusal(error, exchange));
  }
  return { mounts: [{ path: '/connect', handle, refuse }] };
}
