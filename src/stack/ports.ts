import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const HOST = '127.0.0.1';

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const probe = createServer();
    probe.once('error', () => resolve(false));
    probe.listen(port, HOST, () => probe.close(() => resolve(true)));
  });
}

/**
 * Returns `preferred` if it is free, and otherwise some free port. That one is below the range that the
 * kernel gives to outgoing connections, so none can take it while its server starts or restarts.
 */
export async function freePort(preferred?: number): Promise<number> {
  const port = preferred ?? randomInt(10_000, 32_000);
  return (await isFree(port)) ? port : freePort();
}
