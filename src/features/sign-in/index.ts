import { Counter } from 'prom-client';
import { SERVICE_PREFIX, type Identity } from '../../contract/sign-in.ts';
import { notFound } from '../../platform/errors.ts';
import type { Feature, Platform } from '../../platform/feature.ts';
import { Reply, type Peer } from '../../platform/http/handlers.ts';
import { listPage } from '../../platform/listing.ts';
import { packageVersion } from '../../platform/package-files.ts';
import { Gate } from './gate.ts';
import { Sessions } from './sessions.ts';
import { singleSignOn } from './single-sign-on.ts';
import { Tokens } from './tokens.ts';
import { UserStore } from './user-store.ts';

export function signInFeature(
  platform: Platform,
  record: (identity: Identity, peer: Peer) => Promise<void>,
): Feature {
  const { config, db, processMetrics } = platform;
  const version = packageVersion();
  const users = new UserStore(db);
  const sessions = new Sessions(platform, users);
  const tokens = new Tokens(platform);
  const gate = new Gate(platform, { users, sessions, tokens });
  const signIns = new Counter({
    name: 'heddle_sign_ins_total',
    help: 'Sessions that this server started for users of the identity provider.',
    registers: [processMetrics],
  });
  const onSignIn = (identity: Identity, peer: Peer): Promise<void> => {
    signIns.inc();
    return record(identity, peer);
  };
  return {
    prepare: () => users.prepare().then(() => tokens.prepare()),
    intercept: (visit, next) => gate.admit(visit, next),
    mounts: config.oidc && [singleSignOn(platform, config.oidc, { sessions, onSignIn })],
    metrics: () => tokens.metrics(),
    handlers: {
      'server.info': ({ peer }) => ({
        version,
        authentication: config.needsSignIn ? 'token' : 'none',
        singleSignOn: config.oidc !== undefined,
        hasSession: sessions.isCarriedBy(peer),
      }),
      'session.get': ({ identity }) => identity,
      'session.end': async ({ peer }) => new Reply(undefined, { cookie: await sessions.end(peer) }),
      'tokens.list': ({ caller, query }) => tokens.list({ createdBy: caller }, query),
      'tokens.create': ({ identity, body }) => tokens.issue(identity, identity.name, body),
      'tokens.revoke': ({ caller, params }) => tokens.revoke(params.id, caller),
      'issued-tokens.list': ({ query }) => tokens.list({}, query),
      'issued-tokens.create': ({ identity, body }) =>
        tokens.issue(identity, SERVICE_PREFIX + body.service, body),
      'issued-tokens.revoke': ({ params }) => tokens.revoke(params.id),
      async 'users.list'({ query }) {
        const views = (await users.all()).map(({ name, groups, signInDate }) => ({
          name,
          groups,
          signInDate: signInDate.toISOString(),
        }));
        return listPage(views, query, { sort: 'name', searched: ({ name, groups }) => [name, ...groups] });
      },
      async 'users.forget'({ params: { name } }) {
        if (!(await users.find(name))) throw notFound('user', name);
        await tokens.revokeAllOf(name);
        await users.forget(name);
      },
    },
  };
}
