import { DEFAULT_NAME } from '../contract/systems.ts';
import type { Environment } from '../platform/config.ts';
import { HeddleError } from '../platform/errors.ts';
import { wireFeatures } from './features.ts';
import { openPlatform, type ServerOptions } from './open-platform.ts';
import { Startup } from './startup.ts';

export interface RunningRunners {
  /** What the runners' names start with. */
  name: string;
  count: number;
  /** Hands the running instances back, for other runners to take. */
  stop(): Promise<void>;
}

/**
 * Runs the tasks of one runtime, and nothing else: no API, no scheduler. It needs the servers' MongoDB and secret key.
 * Throws a `HeddleError`: `invalid` for a setting or the runtime, another code for the surroundings.
 */
export async function startRunner(
  environment: Environment,
  runtime: string,
  options: ServerOptions = {},
): Promise<RunningRunners> {
  const { platform, loops } = openPlatform(environment, options);
  const { config, db } = platform;
  const { features, batch } = wireFeatures(platform);
  const working = batch.runners.working(runtime);
  const stop = async (): Promise<void> => {
    await loops.stop();
    await working.close?.();
    await Promise.all(features.flatMap((feature) => feature.close?.() ?? []));
    await db.client.close();
  };

  try {
    if (config.runners === 0)
      throw new HeddleError('invalid', 'HEDDLE_RUNNERS must be at least 1 for a runner.');
    const startup = new Startup(platform, []);
    await startup.attempt();
    startup.require();
    if (runtime !== DEFAULT_NAME && !(await batch.tasks.runtimes.find(runtime))) {
      throw new HeddleError('invalid', `There is no runtime "${runtime}".`, {
        hint: 'Create it first, and check that HEDDLE_MONGO_URL names the database of the server.',
      });
    }
  } catch (error) {
    await stop();
    throw error;
  }
  loops.start(working.loops ?? []);
  return { name: `${runtime}.${config.runnerName}`, count: config.runners, stop };
}
