import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, useEffect, useState, type ReactNode } from 'react';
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

function Connected({ onChange, children }: { onChange: () => void; children: ReactNode }): ReactNode {
  const [refused, setRefused] = useState(false);
  const [{ token, client, queries }] = useState(() => {
    const kept = sessionStorage.getItem(TOKEN_KEY) ?? undefined;
    return {
      token: kept,
      client: new HeddleClient({ url: serverUrl, token: kept }),
      queries: createQueryClient(() => setRefused(true)),
    };
  });
  // A stale token would hide the session of the next sign-in.
  useEffect(() => {
    if (refused) sessionStorage.removeItem(TOKEN_KEY);
  }, [refused]);
  const change = (next?: string): void => {
    if (next) sessionStorage.setItem(TOKEN_KEY, next);
    else sessionStorage.removeItem(TOKEN_KEY);
    onChange();
  };
  return (
    <QueryClientProvider client={queries}>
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

/** Provides the API client, and asks to sign in when the server wants that. Each change of user starts afresh. */
export function Session({ children }: { children: ReactNode }): ReactNode {
  const [turn, setTurn] = useState(0);
  return (
    <Connected key={turn} onChange={() => setTurn((last) => last + 1)}>
      {children}
    </Connected>
  );
}
