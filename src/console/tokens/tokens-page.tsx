import type { ReactNode } from 'react';
import { allows } from '../../contract/rights.ts';
import { useAccess } from '../shared/allowed.tsx';
import { useApi } from '../shared/api.ts';
import { Page, PageTabs, Panel } from '../shared/page.tsx';
import { Empty, Loaded } from '../shared/states.tsx';
import { TokenList } from './token-list.tsx';
import { UserList } from './user-list.tsx';

export function TokensPage(): ReactNode {
  const info = useApi('server.info', {}, { refresh: false });
  const own = { id: 'own', label: 'Made by you', content: <TokenList scope="tokens" /> };
  const forAdmins = [
    { id: 'all', label: 'All tokens', content: <TokenList scope="issued-tokens" /> },
    { id: 'users', label: 'Users', content: <UserList /> },
  ];
  const isAdmin = allows(useAccess().data?.rights ?? [], 'admin', null);
  return (
    <Page title="API tokens" description="For the CLI and for scripts. A token may do what its owner may do.">
      <Loaded query={info}>
        {({ authentication }) =>
          authentication === 'token' ? (
            <PageTabs tabs={isAdmin ? [own, ...forAdmins] : [own]} />
          ) : (
            <Panel>
              <Empty title="Sign-in is off">
                This server needs no tokens. Set HEDDLE_ADMIN_TOKEN or HEDDLE_OIDC_ISSUER to turn sign-in on.
              </Empty>
            </Panel>
          )
        }
      </Loaded>
    </Page>
  );
}
