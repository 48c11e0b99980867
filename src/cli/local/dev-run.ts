import { join } from 'node:path';
import { HeddleClient } from '../../client/index.ts';
import { dataDirOf, loadConfig, startServer, type Environment } from '../../server/index.ts';
import { claimFolder, freePort, StackError, startStack, type LocalStack } from '../../stack/index.ts';
import { CliError, toFailure } from '../failure.ts';
import { aborted } from '../interruption.ts';
import type { Printer } from '../output/printer.ts';
import { indent, linesOf, toned } from '../output/text.ts';
import { DEMO_NOTE, feedDemo, setUpDemo, type Demo } from './demo/index.ts';

/** The usual ports, except MongoDB's: the demo writes there, and must never reach a MongoDB of the user's own. */
const SERVERS = {
  mongo: { port: 27_117 },
  kafka: { port: 9092 },
  registry: { port: 8081 },
  flink: { port: 8090 },
  // The storage topics are named after the group, and the underscore keeps them out of the topic list.
  worker: { port: 8083, jolokiaPort: 8778, group: '_connect' },
};

export interface DevOptions {
  /** Holds no setting that names a server. */
  environment: Environment;
  demo: boolean;
  print: Printer;
  signal: AbortSignal;
}

function addressesOf({ mongo, kafka, registry, worker, flink }: LocalStack): Record<string, string> {
  return {
    HEDDLE_MONGO_URL: `${mongo.url}/heddle`,
    HEDDLE_KAFKA_BROKERS: kafka.brokers.join(),
    HEDDLE_REGISTRY_URL: registry.url,
    HEDDLE_CONNECT_URL: worker.url,
    HEDDLE_CONNECT_METRICS_URLS: worker.jolokiaUrl,
    HEDDLE_FLINK_URL: flink.url,
  };
}

/** Only the default port gives way: whoever asks for a port is going to look for Heddle there. */
async function choosePort(wanted: number, { environment, print }: DevOptions): Promise<number> {
  const port = await freePort(wanted);
  if (port === wanted) return port;
  if (environment.HEDDLE_PORT) {
    const hint = 'Choose another with HEDDLE_PORT or --port.';
    throw new CliError('environment', `Port ${wanted} is busy.`, { hint });
  }
  print.note(`Port ${wanted} is busy, so Heddle takes ${port}`);
  return port;
}

/** Heddle is of use without its demo, so a failure here is only a warning. */
async function trySetUp(demo: Demo, print: Printer): Promise<boolean> {
  print.note('Setting up the demo');
  try {
    await setUpDemo(demo);
    return true;
  } catch (error) {
    demo.signal.throwIfAborted();
    const { message, details } = toFailure(error);
    print.note([toned('yellow', 'The demo could not be set up: '), message], ...indent(details));
    return false;
  }
}

/** Runs Heddle and the demo on the stack until the signal aborts. */
async function serve(stack: LocalStack, token: string | undefined, options: DevOptions): Promise<void> {
  const { environment, print, signal } = options;
  const addresses = addressesOf(stack);
  const server = await startServer({ ...environment, ...addresses });
  try {
    const demo: Demo = {
      client: new HeddleClient({ url: server.url, token }),
      dir: join(dataDirOf(environment), 'demo'),
      mongoUrl: stack.mongo.url,
      registryUrl: stack.registry.url,
      signal,
    };
    const withDemo = options.demo && (await trySetUp(demo, print));
    print.result({ url: server.url, settings: addresses }, [
      '',
      ...Object.entries(addresses).map(([variable, value]) => toned('dim', `${variable}=${value}`)),
      toned('dim', `Data and server logs are in ${dataDirOf(environment)}`),
      '',
      ...(withDemo ? [...linesOf(DEMO_NOTE), ''] : []),
      ['Heddle is ready at ', toned('bold', server.url), ' (Ctrl-C stops it)'],
    ]);
    const running = withDemo ? feedDemo(demo, (warning) => print.note(warning)) : aborted(signal);
    await Promise.race([running, server.failed]);
  } finally {
    print.note('Stopping');
    await server.stop();
  }
}

/** Starts the local servers and Heddle, and returns when the signal has aborted and all of them have ended. */
export async function runDev(options: DevOptions): Promise<void> {
  const { environment, print, signal } = options;
  const dir = join(dataDirOf(environment), 'stack');
  const watcher = { signal, progress: (message: string) => print.note(message) };
  let release: (() => void) | undefined;
  let stack: LocalStack | undefined;
  try {
    // Checked first, so that a wrong setting does not cost a start of the servers.
    const config = loadConfig({ ...environment, HEDDLE_MONGO_URL: 'not yet known' });
    release = await claimFolder(dir, watcher);
    const HEDDLE_PORT = String(await choosePort(config.port, options));
    stack = await startStack({ dir, ...SERVERS, ...watcher });
    await serve(stack, config.adminToken, { ...options, environment: { ...environment, HEDDLE_PORT } });
  } catch (error) {
    if (signal.aborted) return;
    throw error instanceof StackError ? new CliError('environment', error.message) : error;
  } finally {
    await stack?.stop();
    release?.();
  }
}
