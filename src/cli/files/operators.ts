import type { Sketch } from '../../contract/batch/dataflows.ts';
import { taskKind } from '../../contract/batch/task.ts';
import { CliError } from '../failure.ts';
import type { Terminal } from '../terminal.ts';
import { parseFile } from './index.ts';
import { displayName } from './text.ts';
import { textAt, type MapNode } from './tree.ts';
import { checkedValueOf, type TypeSchema } from './values.ts';

/** The operators in a file: a task, or only its `operators`. Of several dataflows, `task` chooses one. */
export async function readOperators(path: string, { stdin, env }: Terminal, task?: string): Promise<Sketch> {
  const all = (await parseFile(path, { stdin })).filter(
    (root): root is MapNode => root.type === 'map' && root.entries.has('operators'),
  );
  const chosen = all.length > 1 ? all.filter((root) => textAt(root, 'name') === task) : all;
  if (chosen.length !== 1)
    throw new CliError('invalid', `${displayName(path)} holds ${all.length} dataflows, not one.`, {
      hint: all.length > 1 ? 'Give the name of one of them.' : 'A dataflow has the key operators.',
    });
  const schema = taskKind.spec.properties.operators as TypeSchema;
  return checkedValueOf(chosen[0]!.entries.get('operators')!, [schema], env) as Sketch;
}
