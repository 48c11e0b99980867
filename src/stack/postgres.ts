import { existsSync } from 'node:fs';
import { chown, mkdir, realpath, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { findInstalled, run, type Watcher } from './commands.ts';
import { fetchProgram, type CondaProgram } from './conda.ts';
import { freePort, HOST } from './ports.ts';
import { launch, type ServerProcess } from './server-process.ts';

const POSTGRES: CondaProgram = {
  program: 'postgres',
  package: 'postgresql=17',
  install: 'run `apt-get install postgresql` or `brew install postgresql`',
};

/** PostgreSQL refuses to run as root, so root runs it as nobody, who cannot enter root's own cache. */
const NOBODY = { uid: 65_534, gid: 65_534 };
const CACHE_FOR_NOBODY = '/var/cache/heddle/conda-postgresql-17';

export interface PostgresAddress {
  host: string;
  port: number;
  user: string;
  password: string;
}

export type Postgres = ServerProcess & { address: PostgresAddress };

function otherUser(): typeof NOBODY | undefined {
  return process.getuid?.() === 0 ? NOBODY : undefined;
}

async function programsFolder(watcher?: Watcher): Promise<string> {
  const installed = findInstalled('postgres', '/usr/lib/postgresql')[0];
  return dirname(
    await realpath(installed ?? (await fetchProgram(POSTGRES, watcher, otherUser() && CACHE_FOR_NOBODY))),
  );
}

/** Runs statements with psql, stopping at the first error. Returns a line for each row, with `|` between columns. */
export async function runSql(address: PostgresAddress, database: string, sql: string): Promise<string[]> {
  const { host, port, user, password } = address;
  const env = {
    PGHOST: host,
    PGPORT: String(port),
    PGUSER: user,
    PGPASSWORD: password,
    PGDATABASE: database,
  };
  const args = ['--no-psqlrc', '--quiet', '--no-align', '--tuples-only', '--set=ON_ERROR_STOP=1'];
  const output = await run(join(await programsFolder(), 'psql'), args, { env, input: sql });
  return output.split('\n').slice(0, -1);
}

/** Starts a throw-away PostgreSQL with logical replication. Under root, any user must be able to enter the parents of `dir`. */
export async function startPostgres(options: Watcher & { dir: string; port?: number }): Promise<Postgres> {
  const { dir, signal } = options;
  const user = otherUser();
  const programs = await programsFolder(options);
  const address = {
    host: HOST,
    port: await freePort(options.port),
    user: 'postgres',
    password: 'local-only',
  };

  await mkdir(dir, { recursive: true });
  if (user) await chown(dir, user.uid, user.gid);
  if (!existsSync(join(dir, 'data'))) {
    await writeFile(join(dir, 'password'), address.password);
    const login = [`--username=${address.user}`, '--pwfile=password', '--auth=scram-sha-256'];
    const args = ['--pgdata=data', ...login, '--encoding=UTF8', '--no-locale', '--no-sync'];
    await run(join(programs, 'initdb'), args, { cwd: dir, signal, ...user });
  }
  const settings = {
    port: address.port,
    listen_addresses: HOST,
    unix_socket_directories: '',
    wal_level: 'logical',
    max_replication_slots: 50,
    max_wal_senders: 50,
    fsync: 'off',
  };
  const args = ['-D', 'data', ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`)];
  const ready = (log: () => string): boolean => log().includes('ready to accept connections');
  return launch(
    { name: 'PostgreSQL', program: join(programs, 'postgres'), args, dir, ready, user, stopSignal: 'INT' },
    { address },
    options,
  );
}
