import { HeddleError } from './errors.ts';
import { HttpPeer } from './outbound.ts';

export interface Token {
  value: string;
  expiresAt: number;
}

export interface OAuthClient {
  tokenUrl: string;
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  audience?: string;
}

/** Keeps a token for half its life, so that a session opened with it is not about to end. */
export function reused(obtain: () => Promise<Token>): () => Promise<string> {
  let kept: Token | undefined;
  return async () => {
    if (!kept || kept.expiresAt <= Date.now()) {
      const { value, expiresAt } = await obtain();
      kept = { value, expiresAt: (Date.now() + expiresAt) / 2 };
    }
    return kept.value;
  };
}

/**
 * OAuth's client credentials grant. A token with no stated life is given `assumedSeconds`. Throws `unavailable` where
 * asking again may help.
 */
export async function grantToken(
  { tokenUrl, clientId = '', clientSecret = '', scope, audience }: OAuthClient,
  {
    timeoutMs,
    signal,
    assumedSeconds = 0,
  }: { timeoutMs: number; signal?: AbortSignal; assumedSeconds?: number },
): Promise<Token> {
  // OAuth has the client's credentials form-encoded inside basic authentication.
  const provider = new HttpPeer('The token endpoint', {
    url: tokenUrl,
    username: encodeURIComponent(clientId),
    password: encodeURIComponent(clientSecret),
  });
  const { status, data } = await provider.send<{ access_token?: string; expires_in?: number } | null>({
    method: 'POST',
    body: new URLSearchParams({
      grant_type: 'client_credentials',
      ...(scope && { scope }),
      ...(audience && { audience }),
    }),
    timeoutMs,
    signal,
  });
  if (!data?.access_token) {
    const code = status === 429 || status >= 500 ? 'unavailable' : 'invalid';
    throw new HeddleError(code, `${provider.label} answered ${status} without a token`);
  }
  return { value: data.access_token, expiresAt: Date.now() + (data.expires_in ?? assumedSeconds) * 1000 };
}
