import type { ApplyAction } from '../../contract/apply.ts';
import { resourceKinds } from '../../contract/kinds.ts';
import { changeLines } from './changes.ts';
import { did } from './printer.ts';
import { indent, toned, type Line } from './text.ts';

export function actionLine({ kind, name, action, revision, because }: ApplyAction, dryRun?: boolean): string {
  const resource = `${resourceKinds.find((known) => known.kind === kind)?.noun ?? kind} ${name}`;
  if (action === 'unchanged') return did(`left ${resource} unchanged`, dryRun);
  return did(
    `${action}d ${resource}${action === 'update' && revision ? ` to revision ${revision}` : ''}${because ? `, as ${because}` : ''}`,
    dryRun,
  );
}

export function actionDiff(actions: ApplyAction[], dryRun?: boolean): Line[] {
  return actions.flatMap((action) => [
    toned('bold', actionLine(action, dryRun)),
    ...indent(changeLines(action.changes)),
  ]);
}
