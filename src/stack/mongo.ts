import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Watcher } from './commands.ts';
import { findOrFetch, type CondaProgram } from './conda.ts';
import { freePort, HOST } from './ports.ts';
import { launch, type ServerProcess } from './server-process.ts';

export const MONGOD: CondaProgram = {
  program: 'mongod',
  package: 'mongodb=8',
  install: 'install MongoDB (https://www.mongodb.com/docs/manual/installation/)',
};

/** `url` names no database and has no trailing slash. */
export type Mongo = ServerProcess & { url: string };

export async function startMongo(options: Watcher & { dir: string; port?: number }): Promise<Mongo> {
  const { dir } = options;
  const program = await findOrFetch(MONGOD, options);
  const port = await freePort(options.port);
  const data = join(dir, 'data');
  await mkdir(data, { recursive: true });
  const args = [
    `--dbpath=${data}`,
    `--bind_ip=${HOST}`,
    `--port=${port}`,
    '--nounixsocket',
    '--quiet',
    '--wiredTigerCacheSizeGB=0.25',
    '--setParameter=diagnosticDataCollectionEnabled=false',
  ];
  const ready = (log: () => string): boolean => log().includes('Waiting for connections');
  return launch(
    { name: 'MongoDB', program, args, dir, ready },
    { url: `mongodb://${HOST}:${port}` },
    options,
  );
}
