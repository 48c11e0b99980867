#!/usr/bin/env node
import { once } from 'node:events';
import { exitCodes } from './failure.ts';
import { run } from './program.ts';

// A reader that has seen enough, such as `head`, is no failure.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

// Node 20's fetch never settles if the peer closes its very first connection, so the event loop runs dry.
const stranded = once(process, 'beforeExit').then(() => undefined);
const code = await Promise.race([run(process.argv.slice(2), process), stranded]);
if (code === undefined) process.stderr.write('error: The server closed the connection without an answer.\n');
process.exitCode = code ?? exitCodes.environment;
