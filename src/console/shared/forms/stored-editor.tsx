import { Fragment, type ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { CommonSpec } from '../../../contract/resource.ts';
import { Loaded } from '../states.tsx';
import { path } from '../url-state.ts';
import { MadeDialog } from './made-dialog.tsx';
import { useSnapshot, type Kind, type Snapshot } from './use-draft.ts';

interface StoredEditorProps<T> {
  kind: Kind;
  name: string;
  children: (snapshot: Snapshot<T>) => ReactNode;
}

/** Reads a resource for the editor on its page. One that is made from a template gets the editor of its parameters. */
export function StoredEditor<T extends CommonSpec>({
  kind,
  name,
  children,
}: StoredEditorProps<T>): ReactNode {
  const navigate = useNavigate();
  const back = (): void => void navigate(path(kind.collection, name), { replace: true });
  return (
    <Loaded query={useSnapshot<T>(kind, name)}>
      {(snapshot) => (
        <Fragment key={name}>
          {snapshot.spec.template ? (
            <MadeDialog {...{ kind, snapshot }} onClose={back} />
          ) : (
            children(snapshot)
          )}
        </Fragment>
      )}
    </Loaded>
  );
}
