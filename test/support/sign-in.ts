import { hashOf, newSecret } from '../../src/features/sign-in/credentials.ts';
import { UserStore } from '../../src/features/sign-in/user-store.ts';
import { CheckedClient, unique, type TestHeddle } from './heddle.ts';

/** An API token of a user, as if the provider had just signed them in with these groups. Sign-in must be on. */
export async function tokenOf(heddle: TestHeddle, name: string, groups: string[] = []): Promise<string> {
  const [users, session] = [new UserStore(heddle.db), newSecret()];
  await users.save({ name, subject: name, groups, signInDate: new Date() });
  await users.startSession(hashOf(session), name, new Date('2999-01-01'));
  const answer = await fetch(`${heddle.url}/api/v1/tokens`, {
    method: 'POST',
    headers: { cookie: `heddle_session=${session}`, origin: heddle.url },
    body: JSON.stringify({ name: unique('test') }),
  });
  if (!answer.ok) throw new Error(await answer.text());
  return ((await answer.json()) as { token: string }).token;
}

export async function clientOf(heddle: TestHeddle, name: string, groups: string[] = []) {
  return new CheckedClient({ url: heddle.url, token: await tokenOf(heddle, name, groups) });
}
