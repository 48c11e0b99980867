import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cached, cachePath } from './cache.ts';
import { findOnPath, run, StackError, type Watcher } from './commands.ts';

const INSTALL_MICROMAMBA =
  'install micromamba (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)';

export interface CondaProgram {
  program: string;
  /** The conda-forge package that holds it, with an optional `=version`. */
  package: string;
  /** How to install it without micromamba, in the imperative. */
  install: string;
}

function environmentOf(program: CondaProgram): string {
  return cachePath(`conda-${program.package.replace('=', '-')}`);
}

/** Says how to get the program if it is neither cached nor fetchable. */
export function whyUnfetchable(wanted: CondaProgram, folder = environmentOf(wanted)): string | undefined {
  if (existsSync(folder) || findOnPath('micromamba')) return undefined;
  return `${wanted.program} is missing: ${wanted.install}, or ${INSTALL_MICROMAMBA} and Heddle will fetch it.`;
}

/** Returns the path of a program from conda-forge, which needs no root. */
export async function fetchProgram(
  wanted: CondaProgram,
  { progress, signal }: Watcher = {},
  folder = environmentOf(wanted),
): Promise<string> {
  const problem = whyUnfetchable(wanted, folder);
  if (problem) throw new StackError(problem);
  await cached(folder, async (staging) => {
    progress?.(`Downloading ${wanted.package} (first run only)`);
    const place = ['--prefix', staging, '--relocate-prefix', folder];
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await run('micromamba', ['create', '--yes', '--quiet', ...place, ...channel, wanted.package], { signal });
  });
  return join(folder, 'bin', wanted.program);
}

/** Prefers the program on PATH to a download. */
export async function findOrFetch(wanted: CondaProgram, watcher?: Watcher): Promise<string> {
  return findOnPath(wanted.program) ?? fetchProgram(wanted, watcher);
}
