import { useState, type ComponentProps, type ReactNode } from 'react';
import { List } from '../shared/list.tsx';
import { DialogButton } from '../shared/resource-actions.tsx';
import { actionsColumn, type RowAction } from '../shared/resource-columns.tsx';
import {
  DeleteResourceDialog,
  ResourceDialog,
  type ResourceDialogProps,
} from '../shared/resource-dialog.tsx';
import { ZoneFilter } from './zone-filter.tsx';

type Row = { name: string; ownedBy?: object };

interface Props<T> extends Pick<
  ComponentProps<typeof List<T>>,
  'label' | 'state' | 'query' | 'columns' | 'empty'
> {
  editor: Omit<ResourceDialogProps, 'name' | 'onClose'>;
  /** What deleting one means. */
  whenDeleted: string;
}

/** A list of resources, with the dialogs that create, edit and delete them. */
export function EditableList<T extends Row>({ editor, whenDeleted, columns, ...list }: Props<T>): ReactNode {
  const { kind } = editor;
  const [action, setAction] = useState<RowAction<'Edit' | 'Delete'>>();
  const close = (): void => setAction(undefined);
  const actions = actionsColumn<'Edit' | 'Delete', Row>(
    ({ ownedBy }) => (ownedBy ? [] : ['Edit', 'Delete']),
    setAction,
  );
  const byZone = 'landingZone' in kind.filters;
  return (
    <>
      <List<T>
        {...list}
        columns={[...columns, actions]}
        rowKey={({ name }) => name}
        filterKeys={byZone ? ['zone'] : []}
        toolbar={
          <>
            {byZone && <ZoneFilter />}
            <DialogButton needs="edit" label={`New ${kind.noun}`} ml="auto">
              {(done) => <ResourceDialog {...editor} onClose={done} />}
            </DialogButton>
          </>
        }
      />
      {action?.verb === 'Edit' && <ResourceDialog {...editor} name={action.name} onClose={close} />}
      {action?.verb === 'Delete' && (
        <DeleteResourceDialog kind={kind} name={action.name} onClose={close}>
          {whenDeleted}
        </DeleteResourceDialog>
      )}
    </>
  );
}
