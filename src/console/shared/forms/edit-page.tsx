import type { ReactNode } from 'react';
import { useNavigate } from 'react-router';
import type { CommonSpec } from '../../../contract/resource.ts';
import { Page, type Crumb } from '../page.tsx';
import { Loaded } from '../states.tsx';
import { path, usePathParam } from '../url-state.ts';
import { MadeDialog } from './made-dialog.tsx';
import { useSnapshot, type Kind, type Snapshot } from './use-draft.ts';

interface EditPageProps<T> {
  kind: Kind;
  /** The page that lists the kind. */
  parent: Crumb;
  children: (snapshot: Snapshot<T>) => ReactNode;
}

/** Reads the resource that the address names, for its editor. One that is made from a template gets the editor of its parameters. */
export function EditPage<T extends CommonSpec>({ kind, parent, children }: EditPageProps<T>): ReactNode {
  const name = usePathParam('name');
  const query = useSnapshot<T>(kind, name);
  const navigate = useNavigate();
  const own = path(kind.collection, name);
  return (
    <Page key={name} title={`Edit ${name}`} parents={[parent, { label: name, to: own }]}>
      <Loaded query={query}>
        {(snapshot) =>
          snapshot.spec.template ? (
            <MadeDialog {...{ kind, snapshot }} onClose={() => void navigate(own, { replace: true })} />
          ) : (
            children(snapshot)
          )
        }
      </Loaded>
    </Page>
  );
}
