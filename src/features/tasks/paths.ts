import { posix } from 'node:path';
import { FILE_TOKENS, isFileToken, type ArrivedFile } from '../../contract/batch/arrival.ts';
import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { pointer, type FieldError } from '../../contract/problem.ts';
import { invalidField } from '../../platform/errors.ts';

export type End = TaskSource | TaskTarget;

/** A path with its times filled in, and the pointer to its field. */
export interface FrozenPath {
  at: string;
  value: string;
}

const TOKEN = /\{([^{}]*)\}/g;
const PARTS = { yyyy: 'year', MM: 'month', dd: 'day', hh: 'hour', mm: 'minute' } as const;
/** A load fills these in. */
const URL_TOKENS = ['watermark', 'windowFrom', 'windowBefore', 'logicalTime'];

/** Each end of a task, by its pointer. */
export function endsOf({ source, target, inputs = {}, operators = {} }: TaskSpec): [at: string, end: End][] {
  const ends: [string, End | undefined][] = [
    ['/source', source],
    ...Object.entries(inputs).map(([name, end]): [string, End] => [pointer(['inputs', name]), end]),
    ...Object.entries(operators).map(([name, operator]): [string, End | undefined] =>
      operator.type === 'output'
        ? [`/operators/${name}/target`, operator.target]
        : [`/operators/${name}/source`, operator.type === 'input' ? operator.source : undefined],
    ),
    ['/target', target],
  ];
  return ends.filter((entry): entry is [string, End] => entry[1] !== undefined);
}

export const isTarget = (at: string): boolean => /^(\/operators\/[^/]+)?\/target$/.test(at);

/** The task with each end replaced. */
export function mapEnds(task: TaskSpec, change: <E extends End>(end: E, at: string) => E): TaskSpec {
  const { source, target, inputs, operators } = task;
  const changedOperators = Object.entries(operators ?? {}).map(([name, operator]) => [
    name,
    {
      ...operator,
      ...(operator.type === 'input' && { source: change(operator.source, `/operators/${name}/source`) }),
      ...(operator.type === 'output' && { target: change(operator.target, `/operators/${name}/target`) }),
    },
  ]);
  const changedInputs = Object.entries(inputs ?? {}).map(([name, end]) => [
    name,
    change(end, pointer(['inputs', name])),
  ]);
  return {
    ...task,
    ...(source && { source: change(source, '/source') }),
    ...(target && { target: change(target, '/target') }),
    ...(inputs && { inputs: Object.fromEntries(changedInputs) as typeof inputs }),
    ...(operators && { operators: Object.fromEntries(changedOperators) as typeof operators }),
  };
}

function pathsOf(task: TaskSpec): FrozenPath[] {
  return endsOf(task).flatMap(([at, end]) =>
    (['path', 'fileName', 'url'] as const).flatMap((field) => {
      const value = (end as TaskSource)[field];
      return value === undefined ? [] : { at: `${at}/${field}`, value };
    }),
  );
}

export function unknownTokens(task: TaskSpec): FieldError[] {
  return pathsOf(task).flatMap(({ at, value }) => {
    const known = [...Object.keys(PARTS), ...FILE_TOKENS, ...(at.endsWith('/url') ? URL_TOKENS : [])];
    const unknown = [...value.matchAll(TOKEN)].find(([, token]) => !known.includes(token!));
    const message = `has the unknown token ${unknown?.[0]}; the tokens are {${known.join('} {')}}`;
    return unknown ? { path: at, message } : [];
  });
}

/** For an instance that no file has started. Throws `invalid` if a path needs one. */
export function refuseFileTokens(task: TaskSpec): void {
  for (const { at, value } of pathsOf(task)) {
    const token = FILE_TOKENS.find((name) => value.includes(`{${name}}`));
    if (token) throw invalidField(at, `uses {${token}}, which only a run that a trigger starts has`);
  }
}

/** An end that reads the file itself gets its raw copy, which nobody overwrites or removes meanwhile. */
function towardsRawCopy(task: TaskSpec, paths: FrozenPath[], file: ArrivedFile): FrozenPath[] {
  const landed = posix.join(file.folderPath, file.fileName);
  const readers = endsOf(withPaths(task, paths)).filter(
    ([at, { system, path = '', fileName = '' }]) =>
      !isTarget(at) && system === file.system && posix.join(path, fileName) === landed,
  );
  const folders = readers.map(([at]) => ({ at: `${at}/path`, value: file.rawFolder }));
  return [...folders, ...paths.filter(({ at }) => !folders.some((folder) => folder.at === at))];
}

/** Gives what fills in the paths of any task for one tick, or for one file. */
export function pathFreezer(
  time: Date,
  timeZone = 'UTC',
  file?: ArrivedFile,
): (task: TaskSpec) => FrozenPath[] {
  const two = '2-digit';
  const format = {
    timeZone,
    hourCycle: 'h23',
    year: 'numeric',
    month: two,
    day: two,
    hour: two,
    minute: two,
  } as const;
  let parts: Intl.DateTimeFormatPart[] | undefined;
  const fill = (whole: string, token: string, at: string): string => {
    if (file && isFileToken(token)) {
      if (at.endsWith('/url')) return encodeURIComponent(file[token]);
      // The root has no name, and a path that starts with a slash would not be below it.
      return at.endsWith('/path') ? file[token] || '.' : file[token];
    }
    if (!Object.hasOwn(PARTS, token)) return whole;
    parts ??= new Intl.DateTimeFormat('en', format).formatToParts(time);
    return parts
      .find(({ type }) => type === PARTS[token as keyof typeof PARTS])!
      .value.padStart(token.length, '0');
  };
  return (task) => {
    const paths = pathsOf(task).map(({ at, value }) => ({
      at,
      value: value.replace(TOKEN, (whole, token: string) => fill(whole, token, at)),
    }));
    return file ? towardsRawCopy(task, paths, file) : paths;
  };
}

/** Puts frozen paths in place of the task's own. Of two for one field, the first counts. */
export function withPaths(task: TaskSpec, paths: FrozenPath[]): TaskSpec {
  return mapEnds(task, (end, at) => {
    const fields = Object.entries({ path: undefined, ...end }).flatMap(([field, own]) => {
      const value = paths.find((path) => path.at === `${at}/${field}`)?.value ?? own;
      return value === undefined ? [] : [[field, value]];
    });
    return Object.fromEntries(fields) as typeof end;
  });
}
