import type { TaskSource, TaskTarget } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import { pointer, type FieldError } from '../../contract/problem.ts';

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
export function endsOf({ source, target, inputs = {} }: TaskSpec): [at: string, end: End][] {
  const ends: [string, End | undefined][] = [
    ['/source', source],
    ...Object.entries(inputs).map(([name, end]): [string, End] => [pointer(['inputs', name]), end]),
    ['/target', target],
  ];
  return ends.filter((entry): entry is [string, End] => entry[1] !== undefined);
}

/** The task with each end replaced. */
export function mapEnds(task: TaskSpec, change: <E extends End>(end: E, at: string) => E): TaskSpec {
  const { source, target, inputs } = task;
  const changedInputs = Object.entries(inputs ?? {}).map(([name, end]) => [
    name,
    change(end, pointer(['inputs', name])),
  ]);
  return {
    ...task,
    ...(source && { source: change(source, '/source') }),
    ...(target && { target: change(target, '/target') }),
    ...(inputs && { inputs: Object.fromEntries(changedInputs) as typeof inputs }),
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
    const known = [...Object.keys(PARTS), ...(at.endsWith('/url') ? URL_TOKENS : [])];
    const unknown = [...value.matchAll(TOKEN)].find(([, token]) => !known.includes(token!));
    const message = `has the unknown token ${unknown?.[0]}; the tokens are {${known.join('} {')}}`;
    return unknown ? { path: at, message } : [];
  });
}

/** Gives what fills in the paths of any task for one tick. */
export function pathFreezer(time: Date, timeZone = 'UTC'): (task: TaskSpec) => FrozenPath[] {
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
  const fill = (whole: string, token: string): string => {
    if (!Object.hasOwn(PARTS, token)) return whole;
    parts ??= new Intl.DateTimeFormat('en', format).formatToParts(time);
    return parts
      .find(({ type }) => type === PARTS[token as keyof typeof PARTS])!
      .value.padStart(token.length, '0');
  };
  return (task) => pathsOf(task).map(({ at, value }) => ({ at, value: value.replace(TOKEN, fill) }));
}

/** Puts frozen paths in place of the task's own. Of two for one field, the first counts. */
export function withPaths(task: TaskSpec, paths: FrozenPath[]): TaskSpec {
  return mapEnds(task, (end, at) => {
    const fields = Object.entries(end).map(([field, own]) => [
      field,
      paths.find((path) => path.at === `${at}/${field}`)?.value ?? own,
    ]);
    return Object.fromEntries(fields) as typeof end;
  });
}
