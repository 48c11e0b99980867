import type { KafkaSystemConfig } from '../../contract/systems.ts';
import { HttpPeer } from '../../platform/outbound.ts';

/** Less than the time that a broker's connection may take. */
const TOKEN_TIMEOUT_MS = 4000;

type Sasl = NonNullable<KafkaSystemConfig['sasl']>;

/** How both client libraries sign in. MSK's IAM sign-in is a bearer token too. */
export type SignIn =
  Extract<Sasl, { username: string }> | { mechanism: 'OAUTHBEARER'; token: () => Promise<string> };

interface Token {
  value: string;
  expiresAt: number;
}

export function signInFor(sasl: Sasl): SignIn {
  switch (sasl.mechanism) {
    case 'OAUTHBEARER':
      return { mechanism: 'OAUTHBEARER', token: reused(() => oauthToken(sasl)) };
    case 'AWS_MSK_IAM':
      return { mechanism: 'OAUTHBEARER', token: reused(() => mskToken(sasl)) };
    default:
      return sasl;
  }
}

/** Keeps a token for half its life, so that a session opened with it is not about to end. */
function reused(obtain: () => Promise<Token>): () => Promise<string> {
  let kept: Token | undefined;
  return async () => {
    if (!kept || kept.expiresAt <= Date.now()) {
      const { value, expiresAt } = await obtain();
      kept = { value, expiresAt: (Date.now() + expiresAt) / 2 };
    }
    return kept.value;
  };
}

async function oauthToken(sasl: Extract<Sasl, { mechanism: 'OAUTHBEARER' }>): Promise<Token> {
  if (sasl.token) return { value: sasl.token, expiresAt: Infinity };
  if (!sasl.tokenUrl) throw new Error('OAUTHBEARER needs a token or a tokenUrl');
  // OAuth has the client's credentials form-encoded inside basic authentication.
  const provider = new HttpPeer('The token endpoint', {
    url: sasl.tokenUrl,
    username: encodeURIComponent(sasl.clientId ?? ''),
    password: encodeURIComponent(sasl.clientSecret ?? ''),
  });
  const { status, data } = await provider.send<{ access_token?: string; expires_in?: number } | null>({
    method: 'POST',
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(sasl.scope && { scope: sasl.scope }) }),
    timeoutMs: TOKEN_TIMEOUT_MS,
  });
  if (!data?.access_token) throw new Error(`${provider.label} answered ${status} without a token`);
  return { value: data.access_token, expiresAt: Date.now() + (data.expires_in ?? 0) * 1000 };
}

async function mskToken(sasl: Extract<Sasl, { mechanism: 'AWS_MSK_IAM' }>): Promise<Token> {
  // Loaded on first use: the AWS SDK adds tens of megabytes to a server that may never need it.
  const signer = await import('aws-msk-iam-sasl-signer-js');
  const { region, accessKeyId, secretAccessKey, sessionToken, roleArn } = sasl;
  const sign = (): ReturnType<typeof signer.generateAuthToken> => {
    if (accessKeyId && secretAccessKey) {
      if (roleArn) throw new Error('Give AWS_MSK_IAM either access keys or a roleArn, not both');
      return signer.generateAuthTokenFromCredentialsProvider({
        region,
        awsCredentialsProvider: () => Promise.resolve({ accessKeyId, secretAccessKey, sessionToken }),
      });
    }
    if (roleArn) return signer.generateAuthTokenFromRole({ region, awsRoleArn: roleArn });
    return signer.generateAuthToken({ region });
  };
  const { token, expiryTime } = await sign();
  return { value: token, expiresAt: expiryTime };
}
