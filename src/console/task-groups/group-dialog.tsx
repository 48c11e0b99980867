import type { ReactNode } from 'react';
import { taskGroupKind } from '../../contract/batch/group.ts';
import { ResourceDialog, type ResourceDialogProps } from '../shared/resource-dialog.tsx';
import { useNames } from '../shared/use-all.ts';

export function GroupDialog(props: Omit<ResourceDialogProps, 'kind'>): ReactNode {
  const others = useNames('task-groups').filter((name) => name !== props.name);
  return <ResourceDialog kind={taskGroupKind} choices={{ group: others }} {...props} />;
}
