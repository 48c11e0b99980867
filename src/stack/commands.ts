import { execFile, type ExecFileOptions } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { promisify } from 'node:util';

/** The machine cannot run the local stack. The message says why and, where possible, what to do. */
export class StackError extends Error {
  override readonly name = 'StackError';
}

/** Lets a caller follow and cancel downloads and starts. */
export interface Watcher {
  progress?: (message: string) => void;
  signal?: AbortSignal;
}

export function findOnPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, program)).find((path) => existsSync(path));
}

/** Every copy of a program: the one on PATH, then those in `<versions>/<any>/bin`, where Debian keeps them. */
export function findInstalled(program: string, versions: string): string[] {
  const homes = existsSync(versions) ? readdirSync(versions) : [];
  const paths = [findOnPath(program) ?? [], homes.map((home) => join(versions, home, 'bin', program))];
  return paths.flat().filter((path) => existsSync(path));
}

export function lastLines(text: string): string {
  return text.trimEnd().split('\n').slice(-20).join('\n');
}

/** Runs a program to its end and returns its stdout. A failure carries the end of its output. */
export async function run(
  program: string,
  args: string[],
  { input, ...options }: ExecFileOptions & { input?: string } = {},
): Promise<string> {
  const running = promisify(execFile)(program, args, { maxBuffer: 2 ** 28, ...options, encoding: 'utf8' });
  // A program that exits without reading its input is judged by its exit code.
  running.child.stdin?.on('error', () => {}).end(input);
  try {
    return (await running).stdout;
  } catch (cause) {
    options.signal?.throwIfAborted();
    const { stdout = '', stderr = '', message } = cause as Error & { stdout?: string; stderr?: string };
    throw new StackError(`${basename(program)} failed:\n${lastLines(stdout + stderr) || message}`, { cause });
  }
}
