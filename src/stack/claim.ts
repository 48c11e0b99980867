import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdir, realpath, rm } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StackError, type Watcher } from './commands.ts';
import { ORPHAN_SECONDS } from './server-process.ts';

async function isListening(path: string): Promise<boolean> {
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => (socket.destroy(), true),
    () => false,
  );
}

/**
 * Makes this process the only user of a folder, and returns the function that gives it up. The claim is a listening
 * socket, which cannot outlive its owner as a process id in a file can. It is not in the folder, whose path may be
 * longer than a socket's may be.
 */
export async function claimFolder(dir: string, { progress, signal }: Watcher = {}): Promise<() => void> {
  await mkdir(dir, { recursive: true });
  const digest = createHash('sha256').update(await realpath(dir));
  const path = join(tmpdir(), `heddle-${digest.digest('hex').slice(0, 16)}.sock`);
  if (existsSync(path) && !(await isListening(path))) {
    progress?.('The last run was killed. Waiting for its servers to end');
    await sleep((ORPHAN_SECONDS + 1) * 1000, undefined, { signal });
    if (!(await isListening(path))) await rm(path, { force: true });
  }
  const claim = createServer((socket) => socket.destroy()).listen(path);
  await once(claim.unref(), 'listening').catch((cause: NodeJS.ErrnoException) => {
    if (cause.code !== 'EADDRINUSE') throw cause;
    throw new StackError(`Another Heddle runs its servers in ${dir}. Stop it, or choose another --data-dir.`);
  });
  return () => void claim.close();
}
