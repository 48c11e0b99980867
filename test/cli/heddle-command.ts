import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable, Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import { run } from '../../src/cli/program.ts';

export interface CommandOptions {
  env?: Record<string, string | undefined>;
  stdin?: string;
  /** Whether the three streams claim to be a terminal. */
  tty?: boolean;
}

/** Starts the command in this process. `output` grows while it runs. */
export function startCommand(args: string[], { env = {}, stdin = '', tty = false }: CommandOptions = {}) {
  const output = { stdout: '', stderr: '' };
  const sink = (name: keyof typeof output) => {
    const write = (chunk: Buffer, _: unknown, done: () => void) => {
      output[name] += chunk.toString();
      done();
    };
    return Object.assign(new Writable({ write }), { isTTY: tty });
  };
  const terminal = {
    stdin: Object.assign(Readable.from([Buffer.from(stdin)]), { isTTY: tty }),
    stdout: sink('stdout'),
    stderr: sink('stderr'),
    // Never the contexts of whoever runs the tests, nor their server on the default port: fetch refuses port 1.
    env: {
      HEDDLE_URL: 'http://127.0.0.1:1',
      HEDDLE_CONTEXTS_FILE: join(import.meta.dirname, 'no-contexts.yaml'),
      ...env,
    },
  };
  return { output, finished: run(args, terminal).then((code) => ({ code, ...output })) };
}

/** As a shell splits a line whose quotes each enclose a whole word. */
export function wordsOf(line: string): string[] {
  return [...line.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(
    ([word, single, double]) => single ?? double ?? word,
  );
}

/** A string is split at its spaces. */
export function heddleCommand(args: string | string[], options?: CommandOptions) {
  return startCommand(typeof args === 'string' ? args.split(' ') : args, options).finished;
}

/** The command, pointed at a server whose address is known once the tests start. */
export function commandFor(server: { url: string }) {
  const heddle = (args: string | string[], options: CommandOptions = {}) =>
    heddleCommand(args, { ...options, env: { HEDDLE_URL: server.url, ...options.env } });
  /** The data of a command that must succeed. */
  const json = async (args: string | string[], options?: CommandOptions) => {
    const words = typeof args === 'string' ? args.split(' ') : args;
    const { code, stdout, stderr } = await heddle([...words, '-o', 'json'], options);
    if (code !== 0) throw new Error(`heddle ${words.join(' ')} exited with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  };
  return Object.assign(heddle, { json });
}

/** A folder with these files, removed when the test ends. */
export function folderWith(files: Record<string, string | Buffer> = {}): string {
  const folder = mkdtempSync(join(tmpdir(), 'heddle-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
