import type { TaskSource } from '../../contract/batch/ends/index.ts';
import type { TaskSpec } from '../../contract/batch/task.ts';
import type { LoadContext } from '../loads/index.ts';
import type { Mold } from './fit/index.ts';
import type { Ledger } from './ledger.ts';
import type { Workshop } from './relation.ts';
import type { Outlet } from './write/index.ts';

/** One run of a copy. */
export interface Copying extends Workshop, Outlet {
  task: TaskSpec & { source: TaskSource };
  context: LoadContext;
  ledger: Ledger;
  mold: Mold;
}

/** Whether a check has to see the rows, and not only count them. */
export function checksRows({ checks = [] }: TaskSpec): boolean {
  return checks.some(({ type }) => type !== 'min-rows');
}
