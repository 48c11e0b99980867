import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import { run, type Watcher } from './commands.ts';
import { fetchProgram, type CondaProgram } from './conda.ts';
import { freePort, HOST } from './ports.ts';
import type { PostgresAddress } from './postgres.ts';
import { launch, type ServerProcess } from './server-process.ts';

/** Never the one on PATH, which on Debian is MariaDB. */
const MYSQL: CondaProgram = {
  program: 'mysqld',
  package: 'mysql-server=8.4',
  install: 'use the Docker stack',
};

export type MysqlAddress = PostgresAddress;

/** Starts a throw-away MySQL with a binary log of rows, and TLS under a certificate of its own making. */
export async function startMysql(
  options: Watcher & { dir: string; port?: number; settings?: Record<string, string> },
): Promise<ServerProcess & { address: MysqlAddress }> {
  const dir = resolve(options.dir);
  const program = await fetchProgram(MYSQL, options);
  const address = { host: HOST, port: await freePort(options.port), user: 'root', password: 'local-only' };
  const common = [
    '--no-defaults',
    `--user=${userInfo().username}`,
    `--datadir=${join(dir, 'data')}`,
    '--innodb-redo-log-capacity=32M',
    '--innodb-doublewrite=OFF',
    '--innodb-flush-method=nosync',
    '--innodb-flush-log-at-trx-commit=0',
  ];

  await mkdir(dir, { recursive: true });
  if (!existsSync(join(dir, 'data'))) {
    const setup = join(dir, 'setup.sql');
    const account = `'${address.user}'@'%'`;
    await writeFile(
      setup,
      `CREATE USER ${account} IDENTIFIED BY '${address.password}';\nGRANT ALL ON *.* TO ${account} WITH GRANT OPTION;\nDROP USER 'root'@'localhost';\n`,
    );
    await run(program, [...common, '--initialize-insecure', `--init-file=${setup}`], {
      signal: options.signal,
    });
  }
  const settings = {
    port: address.port,
    'bind-address': HOST,
    socket: '',
    mysqlx: 'OFF',
    'skip-name-resolve': 'ON',
    'local-infile': 'ON',
    'log-bin': 'binlog',
    'sync-binlog': 0,
    'max-connections': 300,
    ...options.settings,
  };
  const args = [...common, ...Object.entries(settings).map(([key, value]) => `--${key}=${value}`)];
  const ready = (log: () => string): boolean => log().includes('ready for connections');
  return launch({ name: 'MySQL', program, args, dir, ready }, { address }, options);
}
