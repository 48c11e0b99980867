import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, useMemo, useState, type ReactNode } from 'react';
import { HeddleClient } from '../../client/index.ts';
import { ClientContext, statusOf, useApi } from '../shared/api.ts';
import { serverUrl } from './base-path.ts';
import { SignIn, signInError } from './sign-in.tsx';

/** The token lasts as long as the tab. */
const TOKEN_KEY = 'heddle.token';

/** Forgets the token, and all that was read. */
export const SignOutContext = createContext<() => void>(() => {});

function createQueryClient(onRefused: () => void): QueryClient {
  const onError = (error: Error): void => {
    if (statusOf(error) === 401) onRefused();
  };
  return new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    // Heddle is often on the same machine, where the browser's idea of being offline does not apply.
    defaultOptions: {
      queries: { retry: false, networkMode: 'always', gcTime: 60_000 },
      mutations: { networkMode: 'always' },
    },
  });
}

interface GateProps {
  token: string | undefined;
  refused: boolean;
  onToken: (token: string) => void;
  children: ReactNode;
}

function Gate({ token, refused, onToken, children }: GateProps): ReactNode {
  const { data: info, isFetched } = useApi('server.info', {}, { refresh: false });
  if (!isFetched) return null;
  const unknown = info?.authentication === 'token' && !token && (!info.hasSession || signInError() !== null);
  if (refused || unknown) return <SignIn singleSignOn={info?.singleSignOn ?? false} onToken={onToken} />;
  return children;
}

/** Provides the API client, and asks to sign in when the server wants that or refuses the session or token. */
export function Session({ children }: { children: ReactNode }): ReactNode {
  const [{ token, turn }, setState] = useState(() => ({
    token: sessionStorage.getItem(TOKEN_KEY) ?? undefined,
    turn: 0,
  }));
  const [refused, setRefused] = useState(false);
  const { client, queries } = useMemo(
    () => ({
      client: new HeddleClient({ url: serverUrl, token }),
      queries: createQueryClient(() => {
        // A stale token would otherwise hide the session of the next sign-in.
        sessionStorage.removeItem(TOKEN_KEY);
        setRefused(true);
      }),
    }),
    [token, turn],
  );
  const change = (next?: string): void => {
    if (next) sessionStorage.setItem(TOKEN_KEY, next);
    else sessionStorage.removeItem(TOKEN_KEY);
    setState({ token: next, turn: turn + 1 });
    setRefused(false);
  };
  return (
    <QueryClientProvider client={queries} key={turn}>
      <ClientContext value={client}>
        <SignOutContext value={() => change()}>
          <Gate token={token} refused={refused} onToken={change}>
            {children}
          </Gate>
        </SignOutContext>
      </ClientContext>
    </QueryClientProvider>
  );
}
