import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MASK } from '../../src/contract/fields.ts';
import { jobKind } from '../../src/contract/jobs/job.ts';
import { datasetsByRules } from '../../src/features/connect/dataset-rules.ts';
import { isSecretKey } from '../../src/features/connect/secret-keys.ts';
import { maskSecrets, restoreSecrets, scrub, secretsOf } from '../../src/features/resources/index.ts';

const pairOf = (value: string) => {
  const spec = { connectorConfig: { key: value } };
  return { spec, masked: maskSecrets(spec, jobKind.spec, []) };
};

const FORMS = [
  (secret: string) => `jdbc:postgresql://db:5432/shop?user=a&password=${secret}&ssl=true`,
  (secret: string) => `mongodb://app:${secret}@one:27017,two:27017/shop`,
  (secret: string) => `redis://:${secret}@cache`,
  (secret: string) => `jdbc:sqlserver://db;user=a;Password={${secret};x};encrypt=true`,
  (secret: string) => `jdbc:oracle:thin:scott/${secret}@db:1521/orcl`,
  (secret: string) => `PlainLoginModule required username="a" password="${secret} &;";`,
  (secret: string) => `DefaultEndpointsProtocol=https;AccountName=a;AccountKey=${secret}==;EndpointSuffix=x`,
  (secret: string) => `https://blob.invalid/c?sv=1&sig=${secret}`,
  (secret: string) => `host=db password='${secret}' dbname=shop`,
  (secret: string) => `jdbc:sqlserver://db:1433;user=etl@srv;password=a &${secret};encrypt=true`,
  (secret: string) => `jdbc:postgresql://db/shop?password=a;'${secret}`,
  (secret: string) => `postgres://app:a#/@${secret}@db/shop`,
  (secret: string) => `mongodb://\${env:USER}:${secret}@db/shop`,
  (secret: string) => `https://api.invalid/v1?api-key=${secret}&page=1`,
  (secret: string) => `Accept: text/plain, Authorization: Bearer ${secret}`,
  (secret: string) => `X-Api-Key:${secret}`,
  (secret: string) => `{"user": "a", "password": "${secret}"}`,
];

describe('a secret inside other text', () => {
  it('is masked, is scrubbed from a trace, and comes back from its mask', () => {
    const property = fc.property(
      fc.constantFrom(...FORMS),
      fc.stringMatching(/^Zq[\w%$!*+.~-]{6,30}$/),
      (form, secret) => {
        const pair = pairOf(form(secret));
        expect(pair.masked.connectorConfig.key).toContain(MASK);
        expect(JSON.stringify(pair.masked)).not.toContain(secret);
        expect(scrub(`Could not use ${form(secret)} today`, secretsOf(pair))).not.toContain(secret);
        expect(restoreSecrets(pair.masked, pair, () => null).spec).toEqual(pair.spec);
      },
    );
    fc.assert(property, { seed: 1931, numRuns: 500 });
  });

  it.each([
    'jdbc:postgresql://db/shop?password=${file:/run/secrets:db}',
    'mongodb://app:${env:PASSWORD}@db/shop',
    'https://example.invalid:8443/a@b',
    'jdbc:sqlserver://db:1433;user=etl@srv',
    'jdbc:postgresql://${file:/run/secret:host}:${env:PORT}/shop?user=a@b',
    'PlainLoginModule required password="${env:PASSWORD}";',
    'password=""',
    'SELECT id, tokens FROM accounts WHERE kind = 1',
  ])('is not seen in %s', (text) => {
    expect(pairOf(text).masked.connectorConfig.key).toBe(text);
  });

  it.each([
    `jdbc:postgresql://elsewhere/shop?password=${MASK}`,
    `jdbc:postgresql://db/shop?host=elsewhere&password=${MASK}`,
    `jdbc:postgresql://db/shop?token=${MASK}`,
  ])('is not lent to %s', (key) => {
    const previous = pairOf('jdbc:postgresql://db/shop?password=real');
    expect(() => restoreSecrets({ connectorConfig: { key } }, previous, () => null)).toThrow(
      /host|no secret/,
    );
  });

  it('is not lent to another host behind a user name with an @', () => {
    const previous = pairOf('jdbc:sqlserver://db:1433;user=etl@srv;password=real');
    const key = previous.masked.connectorConfig.key.replace('//db', '//elsewhere');
    expect(() => restoreSecrets({ connectorConfig: { key } }, previous, () => null)).toThrow('host');
  });

  it('is never part of the name of a dataset', () => {
    const rules = [{ namespace: '{url:scheme}://{url:host}', name: '{url:path}' }];
    const property = fc.property(
      fc.constantFrom(...FORMS),
      fc.stringMatching(/^Zq[\w/?@:;,.]{6,12}$/),
      (form, secret) => {
        expect(JSON.stringify(datasetsByRules(rules, { url: form(secret) }, []))).not.toContain('Zq');
      },
    );
    fc.assert(property, { seed: 1931, numRuns: 500 });
    expect(datasetsByRules(rules, { url: FORMS[0]!('x') }, [])).toEqual([
      { namespace: 'postgres://db:5432', name: 'shop', system: null },
    ]);
  });
});

it('scrubs a short secret only where it stands alone', () => {
  expect(scrub('org.postgresql.Driver refused "postgres"', ['postgres'])).toBe(
    `org.postgresql.Driver refused "${MASK}"`,
  );
});

it('knows secret keys by their names', () => {
  const secret = [
    'database.password',
    'aws.secret.access.key',
    'value.converter.basic.auth.user.info',
    'consumer.override.sasl.jaas.config',
    'apiKey',
    'db.pass',
    'ssl.key',
  ];
  const plain = [
    'key.converter',
    'ssl.keymanager.algorithm',
    'primary.key.fields',
    'sasl.oauthbearer.token.endpoint.url',
    'basic.auth.credentials.source',
    'aws.access.key.id',
  ];
  expect([...secret, ...plain].filter((key) => isSecretKey(key, undefined, []))).toEqual(secret);
});
