import type { KafkaSystemConfig } from './types.ts';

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
  const response = await fetch(sasl.tokenUrl, {
    method: 'POST',
    headers: { authorization: `Basic ${btoa(`${sasl.clientId}:${sasl.clientSecret}`)}` },
    body: new URLSearchParams({ grant_type: 'client_credentials', ...(sasl.scope && { scope: sasl.scope }) }),
    signal: AbortSignal.timeout(4000),
  });
  const body = (await response.json()) as { access_token?: string; expires_in?: number };
  if (!body.access_token) throw new Error(`The token endpoint answered ${response.status} without a token`);
  return { value: body.access_token, expiresAt: Date.now() + (body.expires_in ?? 0) * 1000 };
}

async function mskToken(sasl: Extract<Sasl, { mechanism: 'AWS_MSK_IAM' }>): Promise<Token> {
  // Loaded on first use: the AWS SDK adds tens of megabytes to a server that may never need it.
  const signer = await import('aws-msk-iam-sasl-signer-js');
  const { region, accessKeyId, secretAccessKey, sessionToken, roleArn } = sasl;
  const sign = (): ReturnType<typeof signer.generateAuthToken> => {
    if (accessKeyId && secretAccessKey) {
      if (roleArn) throw new Error('Give AWS_MSK_IAM either access keys or a roleArn, not both');
      const awsCredentialsProvider = () => Promise.resolve({ accessKeyId, secretAccessKey, sessionToken });
      return signer.generateAuthTokenFromCredentialsProvider({ region, awsCredentialsProvider });
    }
    if (roleArn) return signer.generateAuthTokenFromRole({ region, awsRoleArn: roleArn });
    return signer.generateAuthToken({ region });
  };
  const { token, expiryTime } = await sign();
  return { value: token, expiresAt: expiryTime };
}
