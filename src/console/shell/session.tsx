import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { createContext, useMemo, useState, type ReactNode } from 'react';
import { HeddleClient } from '../../client/index.ts';
import { ClientContext, statusOf, useApi } from '../shared/api.ts';
import { SignIn } from './sign-in.tsx';

/** The token lasts as long as the tab. */
const TOKEN_KEY = 'heddle.token';

/** Null while there is no token to forget. */
export const SignOutContext = createContext<(() => void) | null>(null);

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
  const info = useApi('server.info', {}, { refresh: false });
  if (!info.isFetched) return null;
  if (refused || (info.data?.authentication === 'token' && !token)) return <SignIn onToken={onToken} />;
  return children;
}

/** Provides the API client, and asks for a token when the server wants one or refuses the one it was given. */
export function Session({ children }: { children: ReactNode }): ReactNode {
  const [token, setToken] = useState(() => sessionStorage.getItem(TOKEN_KEY) ?? undefined);
  const [refused, setRefused] = useState(false);
  const { client, queries } = useMemo(
    () => ({
      client: new HeddleClient({ url: location.origin, token }),
      queries: createQueryClient(() => setRefused(true)),
    }),
    [token],
  );
  const change = (next?: string): void => {
    if (next) sessionStorage.setItem(TOKEN_KEY, next);
    else sessionStorage.removeItem(TOKEN_KEY);
    setToken(next);
    setRefused(false);
  };
  return (
    <QueryClientProvider client={queries} key={token}>
      <ClientContext value={client}>
        <SignOutContext value={token ? () => change() : null}>
          <Gate token={token} refused={refused} onToken={change}>
            {children}
          </Gate>
        </SignOutContext>
      </ClientContext>
    </QueryClientProvider>
  );
}
