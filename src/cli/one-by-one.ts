import { ApiError } from '../client/index.ts';
import { CliError, toFailure } from './failure.ts';
import { wholePage } from './listings/listing.ts';
import type { Session } from './session.ts';

/**
 * Acts on each target in turn, reports those that were done, and then throws if any was not. One that is refused does
 * not hold back the others. `past` names the action, as in "deleted".
 */
export async function oneByOne<Target, Result>(
  targets: Target[],
  act: (target: Target) => Promise<Result>,
  past: string,
  report: (done: Result[]) => void,
): Promise<void> {
  const done: Result[] = [];
  const failures = new Map<Target, CliError>();
  const queue = targets.map((target) => ({ target, doneBefore: -1 }));
  for (const { target, doneBefore } of queue) {
    if (doneBefore === done.length) continue;
    try {
      done.push(await act(target));
      failures.delete(target);
    } catch (error) {
      const failure = toFailure(error);
      failures.set(target, failure);
      if (failure.kind === 'environment') break;
      // A later target may be what is in its way, as one task group can depend on another.
      if (error instanceof ApiError && error.problem.code === 'conflict')
        queue.push({ target, doneBefore: done.length });
    }
  }
  report(done);
  const refused = [...failures.values()];
  const last = refused.find(({ kind }) => kind === 'environment') ?? refused.at(-1);
  if (!last) return;
  if (refused.length === 1) throw last;
  const details = refused.map((failure) => failure.message);
  throw new CliError(last.kind, `${targets.length - done.length} of ${targets.length} were not ${past}.`, {
    details,
  });
}

/** Prints `line` and the name for each that was done. As data, one name gives its result, and several give a page. */
export function eachNamed(
  { print }: Session,
  names: string[],
  { past, line }: { past: string; line: string },
  act: (name: string) => Promise<object>,
): Promise<void> {
  const named = async (name: string): Promise<[string, object]> => [name, await act(name)];
  return oneByOne(names, named, past, (done) => {
    const results = done.map(([, result]) => result);
    const data = names.length === 1 ? results[0] : wholePage(results);
    const lines = done.map(([name]) => `${line} ${name}`);
    if (data) print.result(data, lines);
  });
}
