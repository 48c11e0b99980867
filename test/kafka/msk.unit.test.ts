import { expect, it } from 'vitest';
import { signInFor } from '../../src/adapters/kafka/sign-in.ts';

it('signs in to MSK with a bearer token that is a signed request to connect', async () => {
  const keys = { accessKeyId: 'TESTKEY', secretAccessKey: 'test-secret', sessionToken: 'test-session' };
  const signIn = signInFor({ mechanism: 'AWS_MSK_IAM', region: 'eu-west-1', ...keys });
  if (signIn.mechanism !== 'OAUTHBEARER') throw new Error(`The mechanism is ${signIn.mechanism}`);
  const url = new URL(Buffer.from(await signIn.token(), 'base64url').toString());
  expect(Object.fromEntries(url.searchParams)).toMatchObject({
    Action: 'kafka-cluster:Connect',
    'X-Amz-Credential': expect.stringMatching(/^TESTKEY\/\d{8}\/eu-west-1\/kafka-cluster\//),
    'X-Amz-Security-Token': 'test-session',
    'X-Amz-Signature': expect.stringMatching(/^[0-9a-f]{64}$/),
  });
  expect(url.href).not.toContain('test-secret');
});
