import { secondsOf, type Incremental } from '../../contract/batch/incremental.ts';
import { builtInTypeOf, type TaskSpec } from '../../contract/batch/task.ts';
import type { FieldError } from '../../contract/problem.ts';

/** Whether a row that is read twice ends up in the target twice. */
export function onlyAppends(task: TaskSpec): boolean {
  const { target } = task;
  return (
    builtInTypeOf(task) !== 'external' &&
    target?.format !== undefined &&
    (target.write ?? 'append') === 'append'
  );
}

type Rule = [broken: boolean, path: string, message: string];

function incrementalRules(task: TaskSpec, incremental: Incremental): Rule[] {
  const { source, maxOpen = 1 } = task;
  const window = incremental.by === 'window' ? incremental : undefined;
  const stepType = window?.stepType ?? 'DEF';
  const cutsItself =
    source?.topic !== undefined ||
    (/\{window(From|Before)\}/.test(`${source?.query}${source?.url}${source?.body}`) && !!window);
  const needsColumn = source !== undefined && !cutsItself && ['DEF', 'WIL'].includes(stepType);
  const rereads = secondsOf(incremental.lookBack) > 0 && onlyAppends(task);
  return [
    [
      needsColumn && !incremental.column,
      '/incremental/column',
      'is required, to tell new rows from old ones',
    ],
    [maxOpen > 1, '/maxOpen', 'must be 1 for an incremental task, as each run goes on from the one before'],
    [
      rereads && !incremental.key,
      '/incremental/key',
      'is required with lookBack, or the margin would be appended twice',
    ],
    [
      stepType === 'INL' && source !== undefined && !incremental.key,
      '/incremental/key',
      'is required for INL',
    ],
    [stepType === 'WIL' && secondsOf(window?.length) === 0, '/incremental/length', 'is required for WIL'],
    [stepType !== 'WIL' && window?.length !== undefined, '/incremental/length', 'is only for WIL'],
  ];
}

/** What a task's fields say against each other. */
export function contradictions(task: TaskSpec): FieldError[] {
  const { target, incremental, type, maxOpen = 1 } = task;
  const rules: Rule[] = [
    [target?.write === 'merge' && !target.key, '/target/key', 'is required for merge'],
    [type === 'external' && maxOpen > 1, '/maxOpen', 'must be 1 for an external task'],
    [task.chain !== undefined && task.group === undefined, '/chain', 'needs a group'],
    ...(incremental ? incrementalRules(task, incremental) : []),
  ];
  return rules.filter(([broken]) => broken).map(([, path, message]) => ({ path, message }));
}
