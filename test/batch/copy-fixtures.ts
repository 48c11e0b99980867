import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll } from 'vitest';
import type { TaskSource, TaskTarget } from '../../src/contract/batch/ends/index.ts';
import type { TaskSpec } from '../../src/contract/batch/task.ts';
import type { Run } from '../../src/contract/history.ts';
import { unique, type TestHeddle } from '../support/heddle.ts';
import { folderSystem, runTask } from './fixtures.ts';

export type Content = string | Buffer;
type End<T> = Omit<T, 'system'>;
export type CopySpec = Omit<Partial<TaskSpec>, 'source' | 'target'> & {
  source?: End<TaskSource>;
  target?: End<TaskTarget>;
};

/** One folder for the tests of a file, in which each takes a path of its own. Call it after `useHeddle`. */
export function useFolder(heddle: TestHeddle) {
  let system = { name: '', root: '' };
  beforeAll(async () => {
    system = await folderSystem(heddle);
  });

  /** A file that may not be there yet, and the end that names it. */
  function file(fileName: string, content?: Content, path = unique('files')) {
    const location = join(system.root, path, fileName);
    const write = (text: Content) => {
      mkdirSync(dirname(location), { recursive: true });
      writeFileSync(location, text);
    };
    if (content !== undefined) write(content);
    const end = { system: system.name, path, fileName };
    return { end, location, write, text: () => readFileSync(location, 'utf8') };
  }

  /** Copies one file to another. `text` is what was written, and throws with the run's error if it failed. */
  async function convert(from: string, content: Content, to: string, spec: CopySpec = {}) {
    const [source, target] = [file(from, content), file(to)];
    const ends = { source: { ...source.end, ...spec.source }, target: { ...target.end, ...spec.target } };
    const { name, run } = await runTask(heddle, { ...spec, ...ends });
    const bytes = () => {
      if (run.status !== 'SUCCEEDED') throw new Error(run.error ?? run.status);
      return readFileSync(target.location);
    };
    return { name, run, source, target, bytes, text: () => bytes().toString() };
  }

  return { file, convert };
}

export async function badRowsOf({ api }: TestHeddle, { id }: Run) {
  return (await api.call('history.badRows', { params: { id } })).items;
}

export async function logOf({ api }: TestHeddle, { id }: Run) {
  return (await api.call('history.log', { params: { id } })).items.map(({ message }) => message).join('\n');
}
