import type { KafkaSystemConfig } from '../../contract/systems.ts';
import { grantToken, reused, type Token } from '../../platform/oauth.ts';

/** Less than the time that a broker's connection may take. */
const TOKEN_TIMEOUT_MS = 4000;

type Sasl = NonNullable<KafkaSystemConfig['sasl']>;

/** How both client libraries sign in. MSK's IAM sign-in is a bearer token too. */
export type SignIn =
  Extract<Sasl, { username: string }> | { mechanism: 'OAUTHBEARER'; token: () => Promise<string> };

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

async function oauthToken(sasl: Extract<Sasl, { mechanism: 'OAUTHBEARER' }>): Promise<Token> {
  if (sasl.token) return { value: sasl.token, expiresAt: Infinity };
  if (!sasl.tokenUrl) throw new Error('OAUTHBEARER needs a token or a tokenUrl');
  return grantToken({ ...sasl, tokenUrl: sasl.tokenUrl }, { timeoutMs: TOKEN_TIMEOUT_MS });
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
