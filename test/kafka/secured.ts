import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { startKafka } from '../../src/stack/index.ts';
import { scratchDir } from '../support/stack.ts';

const MODULES = 'org.apache.kafka.common.security';

/** Of the user `odd`, who may do everything, with PLAIN. */
export const ODD_PASSWORD = `s'e"c\\r;et odd`;

/** An authority, and certificates from it for a broker on loopback and for the user `tls`. Needs openssl. */
export function makeCertificates(dir: string) {
  const make = (name: string, ...more: string[]) => {
    const output = ['-keyout', `${name}.key`, '-out', `${name}.crt`, '-subj', `/CN=${name}`];
    execFileSync(
      'openssl',
      ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', '-days', '2', ...output, ...more],
      { cwd: dir, stdio: 'pipe' },
    );
    const read = (extension: string) => readFileSync(join(dir, `${name}.${extension}`), 'utf8');
    return { key: read('key'), cert: read('crt') };
  };
  const signed = ['-CA', 'ca.crt', '-CAkey', 'ca.key', '-addext', 'basicConstraints=CA:FALSE'];
  const ca = make('ca').cert;
  const broker = make('broker', ...signed, '-addext', 'subjectAltName=IP:127.0.0.1');
  writeFileSync(join(dir, 'broker.pem'), broker.key + broker.cert);
  return { ca, server: broker, client: make('tls', ...signed) };
}

/** A token for Kafka's own unsigned-token validator, which is meant for tests. */
export function unsignedToken(sub: string): string {
  const now = Math.floor(Date.now() / 1000);
  const parts = [{ alg: 'none' }, { sub, iat: now - 5, exp: now + 3600 }];
  return `${parts.map((part) => Buffer.from(JSON.stringify(part)).toString('base64url')).join('.')}.`;
}

/** A broker that checks ACLs. The user `root` may do everything; every password is `secret-<user>`. */
export async function startSecuredKafka() {
  const dir = scratchDir();
  const certificates = makeCertificates(dir);
  const scram = `${MODULES}.scram.ScramLoginModule required;`;
  const servers = await startKafka({
    dir,
    listeners: { SASL: 'SASL_SSL', MUTUAL: 'SSL' },
    formatArgs: [
      ...['root', 'watcher', 'reader', 'operator'].map(
        (user) => `--add-scram=SCRAM-SHA-512=[name=${user},password=secret-${user}]`,
      ),
      '--add-scram=SCRAM-SHA-256=[name=root,password=secret-root]',
    ],
    properties: {
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS;User:root;User:odd;User:CN=tls',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': join(dir, 'broker.pem'),
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': join(dir, 'ca.crt'),
      'listener.name.mutual.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
      'listener.name.sasl.plain.sasl.jaas.config': `${MODULES}.plain.PlainLoginModule required user_root="secret-root" user_odd=${JSON.stringify(ODD_PASSWORD)};`,
      'listener.name.sasl.scram-sha-256.sasl.jaas.config': scram,
      'listener.name.sasl.scram-sha-512.sasl.jaas.config': scram,
      'listener.name.sasl.oauthbearer.sasl.jaas.config': `${MODULES}.oauthbearer.OAuthBearerLoginModule required unsecuredLoginStringClaim_sub="root";`,
      // Short, so that the tests outlive several sessions.
      'connections.max.reauth.ms': 3000,
    },
  });
  return { ...servers, ...certificates };
}
