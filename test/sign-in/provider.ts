import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import Provider from 'oidc-provider';

async function serve(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

const CLIENT = { client_id: 'heddle', client_secret: 'the secret: of+the client' };
// The provider's own pages load fonts from the internet.
const LOGIN_PAGE = '<form method="post"><label>Account <input name="account"></label></form>';

/** A real OpenID provider. Whoever types the id of one of `accounts` gets its claims. */
export async function startProvider(publicUrl: string) {
  const accounts: Record<string, Record<string, unknown>> = {};
  const state = { down: false };
  const server = await serve((incoming, response) => {
    if (state.down) return void response.writeHead(503).end();
    if (!incoming.url!.startsWith('/interaction/')) return void provider.callback()(incoming, response);
    if (incoming.method === 'GET')
      return void response.writeHead(200, { 'content-type': 'text/html' }).end(LOGIN_PAGE);
    void text(incoming).then((form) => {
      const accountId = new URLSearchParams(form).get('account')!;
      const result = accounts[accountId] ? { login: { accountId } } : { error: 'access_denied' };
      return provider.interactionFinished(incoming, response, result);
    });
  });
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' });
  const provider: Provider = new Provider(server.url, {
    clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/auth/callback`] }],
    claims: { email: ['email', 'email_verified'], profile: ['realm'] },
    jwks: { keys: [key] },
    cookies: { keys: ['the key of the provider'] },
    pkce: { required: () => true },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => void (context.body = out),
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
    async loadExistingGrant({ oidc }) {
      const grant = new provider.Grant({ clientId: CLIENT.client_id, accountId: oidc.session!.accountId });
      grant.addOIDCScope('openid profile email');
      await grant.save();
      return grant;
    },
  });
  const settings = {
    HEDDLE_PUBLIC_URL: publicUrl,
    HEDDLE_OIDC_ISSUER: server.url,
    HEDDLE_OIDC_CLIENT_ID: CLIENT.client_id,
    HEDDLE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    HEDDLE_OIDC_GROUPS_CLAIM: 'realm.roles',
  };
  return { ...server, accounts, state, settings };
}

/** A reverse proxy that serves `upstream` under /heddle and nothing else. It takes that path off, or passes it on. */
export async function startReverseProxy() {
  const route = { upstream: '', strips: false, strays: [] as string[] };
  const server = await serve((incoming, response) => {
    const { url = '', method, headers } = incoming;
    if (!url.startsWith('/heddle')) {
      route.strays.push(url);
      return void response.writeHead(404).end();
    }
    const target = route.upstream + (route.strips ? url.slice('/heddle'.length) : url);
    const onward = request(target, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(onward.on('error', () => response.destroy()));
  });
  return { url: `${server.url}/heddle`, close: server.close, route };
}

/** As much of a browser as the code flow needs. */
export class Visitor {
  readonly cookies = new Map<string, string>();
  readonly #home: string;

  constructor(home: string) {
    this.#home = home;
  }

  async fetch(url: string, init: { method?: string; body?: string; headers?: Record<string, string> } = {}) {
    const cookie = [...this.cookies].map((pair) => pair.join('=')).join('; ');
    const answer = await fetch(url, { ...init, redirect: 'manual', headers: { cookie, ...init.headers } });
    for (const header of answer.headers.getSetCookie()) {
      const [, name, value] = /^([^=]+)=([^;]*)/.exec(header)!;
      if (value) this.cookies.set(name!, value);
      else this.cookies.delete(name!);
    }
    return answer;
  }

  /** Goes through the provider, and gives the address that it sends the browser back to. */
  async authorize(account: string, to = '/', edit = (url: URL) => url): Promise<string> {
    const next = async (url: string, init?: { method: string; body: string }) =>
      new URL((await this.fetch(url, init)).headers.get('location')!, url).href;
    let url = edit(new URL(await next(`${this.#home}/auth/login?to=${encodeURIComponent(to)}`))).href;
    while (!url.startsWith(this.#home))
      url = await next(
        url,
        url.includes('/interaction/') ? { method: 'POST', body: `account=${account}` } : undefined,
      );
    return url;
  }

  /** Gives the page that Heddle ends on. */
  async finish(callback: string): Promise<string> {
    return (await this.fetch(callback)).headers.get('location')!.slice(this.#home.length);
  }

  async signIn(account: string, to?: string): Promise<string> {
    return this.finish(await this.authorize(account, to));
  }

  /** As the console would call it, unless other headers are given. */
  async api(path: string, method = 'GET', body?: object, headers?: Record<string, string>) {
    const answer = await this.fetch(`${this.#home}/api/v1${path}`, {
      method,
      body: JSON.stringify(body),
      headers: headers ?? { origin: new URL(this.#home).origin },
    });
    return { status: answer.status, body: JSON.parse((await answer.text()) || 'null') };
  }
}
