import { CliError, toFailure } from './failure.ts';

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
  const failures: CliError[] = [];
  for (const target of targets) {
    try {
      done.push(await act(target));
    } catch (error) {
      failures.push(toFailure(error));
      if (failures.at(-1)?.kind === 'environment') break;
    }
  }
  report(done);
  const last = failures.at(-1);
  if (!last) return;
  if (failures.length === 1) throw last;
  const details = failures.map((failure) => failure.message);
  throw new CliError(last.kind, `${targets.length - done.length} of ${targets.length} were not ${past}.`, {
    details,
  });
}
