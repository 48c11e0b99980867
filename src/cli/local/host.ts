import { CliError } from '../failure.ts';
import { aborted, interruptible } from '../interruption.ts';

type ServerModule = typeof import('../../server/index.ts');

/** Loads the server for `work`, and gives what it throws the exit code of a wrong setting or of the environment. */
export async function withServer(work: (server: ServerModule) => Promise<void>): Promise<void> {
  const server = await import('../../server/index.ts');
  try {
    await work(server);
  } catch (error) {
    if (!(error instanceof server.HeddleError)) throw error;
    throw new CliError(error.code === 'invalid' ? 'invalid' : 'environment', error.message, {
      hint: error.hint,
    });
  }
}

/** Calls `announce`, and stops what runs on the first SIGINT or SIGTERM, or when it fails. */
export function runUntilStopped(
  running: { stop(): Promise<void>; failed?: Promise<never> },
  announce: () => void,
): Promise<void> {
  return interruptible((signal) => {
    announce();
    return Promise.race([aborted(signal), ...(running.failed ? [running.failed] : [])]);
  }).finally(() => running.stop());
}
