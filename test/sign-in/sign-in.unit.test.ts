import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { AuditEntry } from '../../src/contract/audit.ts';
import { Backlog } from '../../src/features/audit/backlog.ts';
import { endedEntries, newEntry } from '../../src/features/audit/entry.ts';
import { ANONYMOUS_ENTRIES, Refusals } from '../../src/features/audit/refusals.ts';
import { userFrom } from '../../src/features/sign-in/claims.ts';
import { Cookie } from '../../src/features/sign-in/cookie.ts';
import { pageToOpen } from '../../src/features/sign-in/single-sign-on.ts';
import { loadConfig } from '../../src/platform/config.ts';
import { createLog } from '../../src/platform/log.ts';

const SEEDED = { seed: 10, numRuns: 100 };

describe('settings', () => {
  const load = (settings: Record<string, string>) =>
    loadConfig({
      HEDDLE_MONGO_URL: 'unused',
      HEDDLE_SECRET_KEY: 'key',
      ...Object.fromEntries(Object.entries(settings).map(([name, value]) => [`HEDDLE_${name}`, value])),
    });
  const oidc = {
    OIDC_ISSUER: 'https://id.invalid/a/',
    OIDC_CLIENT_ID: 'x',
    PUBLIC_URL: 'https://h.invalid/a/b/',
  };

  it('turn sign-in on with a provider alone', () => {
    const config = load({ ...oidc, HOST: 'h.invalid' });
    expect(config).toMatchObject({ needsSignIn: true, basePath: '/a/b' });
    expect(config.oidc!.issuer.href).toBe(oidc.OIDC_ISSUER);
    expect(load({})).toMatchObject({ needsSignIn: false, basePath: '' });
  });

  it.each<[Record<string, string>, string]>([
    [{ ...oidc, PUBLIC_URL: '' }, 'HEDDLE_PUBLIC_URL is required'],
    [{ ...oidc, OIDC_CLIENT_ID: '' }, 'HEDDLE_OIDC_CLIENT_ID is required'],
    [{ ...oidc, OIDC_ISSUER: '' }, 'HEDDLE_OIDC_ISSUER is required'],
    [{ ...oidc, OIDC_ISSUER: 'http://id.invalid' }, 'must be an https:// URL'],
    [{ TLS_KEY: 'x' }, 'must both be given'],
    [{ TLS_CERT: 'cert.pem', TLS_KEY: 'key.pem' }, 'cannot be used'],
    [{ TRUSTED_PROXIES: '10.0.0.0/33' }, 'must be addresses or subnets'],
    [{ TRUSTED_PROXIES: 'true' }, 'must be addresses or subnets'],
  ])('refuse %j', (settings, message) => {
    expect(() => load(settings)).toThrow(message);
  });
});

it('reads names and groups from claims, and refuses names that cannot be trusted', () => {
  const read = (claims: object, groupsClaim = 'groups') =>
    userFrom({ ...claims }, { nameClaim: 'email', groupsClaim });
  expect(read({ email: 'a', 'https://x.invalid/g': 'one' }, 'https://x.invalid/g').groups).toEqual(['one']);
  expect(read({ email: 'a', groups: ['g', 1, 'g', { $ne: '' }] }).groups).toEqual(['g']);
  expect(read({ email: 'a' }, 'constructor.name').groups).toEqual([]);
  for (const email of [undefined, ['a'], ' ', 'a\nb', 'x'.repeat(201), 'admin', ' Heddle', 'service:ci'])
    expect(() => read({ email })).toThrow(/missing|reserved/);
  for (const verified of [false, 'false'])
    expect(() => read({ email: 'a', email_verified: verified })).toThrow('not verified');
});

it('never sends a browser to another host after signing in', () => {
  const piece = fc.constantFrom(
    '/',
    '\\',
    '@',
    '.',
    ':',
    'other.invalid',
    'https:',
    '\r\n',
    '\t',
    '%2f',
    'é',
  );
  fc.assert(
    fc.property(fc.string({ unit: piece }), (asked) => {
      const location = `https://heddle.invalid${pageToOpen(asked)}`;
      expect(new URL(location).origin).toBe('https://heddle.invalid');
      expect(location).toMatch(/^[!-~]+$/);
    }),
    SEEDED,
  );
});

it('keeps a cookie to HTTPS when users come that way', () => {
  expect(new Cookie('s', { publicUrl: 'https://h.invalid', basePath: '' }).set('v', 1)).toBe(
    '__Host-s=v; Max-Age=1; Path=/; HttpOnly; SameSite=Lax; Secure',
  );
});

it('counts each refusal once, however few entries hold them', () => {
  const refusal = fc.record({ second: fc.nat(119), path: fc.nat(100) });
  fc.assert(
    fc.property(fc.array(refusal, { maxLength: 200, size: 'max' }), (all) => {
      const [refusals, stored] = [new Refusals(), new Map<string, AuditEntry>()];
      for (const { second, path } of all.sort((a, b) => a.second - b.second)) {
        const blank = newEntry(new Date(second * 1000), 'anonymous', 'jobs.get');
        const entry = refusals.add({ ...blank, via: 'none', request: `GET /${path}` });
        stored.set(entry.id, entry);
      }
      expect([...stored.values()].reduce((sum, { count }) => sum + count, 0)).toBe(all.length);
      expect(stored.size).toBeLessThanOrEqual(2 * (ANONYMOUS_ENTRIES + 1));
    }),
    SEEDED,
  );
});

it('keeps what a failed request did change, and cuts a diff that is too long', () => {
  const begun = newEntry(new Date(), 'admin', 'resources.apply');
  const changes = Array.from({ length: 501 }, () => ({
    op: 'add' as const,
    path: '/a',
    to: 'x'.repeat(10_002),
  }));
  const change = { kind: 'Job', name: 'a', namespace: null, action: 'create' as const, changes };
  const [first, second] = endedEntries(begun, [change], {
    outcome: 'FAILED',
    code: 'conflict',
    reason: null,
  });
  expect(first).toMatchObject({ id: begun.id, outcome: 'SUCCEEDED', reason: '1 more changes are left out' });
  expect([first!.changes.length, first!.changes[0]!.to]).toEqual([500, `${'x'.repeat(10_000)}…`]);
  expect(second).toMatchObject({ id: expect.not.stringContaining(begun.id), outcome: 'FAILED' });
});

it('holds audit entries through an outage, and logs those that it cannot store', async () => {
  const [stored, logs] = [[] as string[], [] as string[]];
  let down = true;
  const save = async (entries: AuditEntry[]) => {
    if (down) throw new Error('no database');
    stored.push(...entries.map(({ by }) => by));
  };
  const backlog = new Backlog(save, createLog('warn', { write: (line) => logs.push(line) }));
  backlog.put([newEntry(new Date(), 'early', 'a')]);
  await backlog.flush();
  down = false;
  await expect.poll(() => stored).toEqual(['early']);
  down = true;
  backlog.put([newEntry(new Date(), 'late', 'a')]);
  await backlog.close();
  expect(logs.filter((line) => line.includes('could not be stored'))).toEqual([
    expect.stringContaining('"late"'),
  ]);
});
