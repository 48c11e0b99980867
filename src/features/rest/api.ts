import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import type { RestConfig } from '../../contract/batch/ends/rest.ts';
import { hasCode, HeddleError } from '../../platform/errors.ts';
import { grantToken, reused } from '../../platform/oauth.ts';
import { HttpPeer, type OutboundAnswer } from '../../platform/outbound.ts';
import { Refusal, refusalOf } from './refusal.ts';
import type { ApiRequest } from './request.ts';
import { follow, shown, withParameter } from './urls.ts';

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const FIRST_WAIT_MS = 500;
const MAX_BACKOFF_MS = 30_000;
/** A token with no stated life is kept this long, or until the API refuses it. */
const TOKEN_SECONDS = 3600;

export interface Patience {
  retries: number;
  timeoutMs: number;
  signal: AbortSignal;
  onRetry?(message: string): void;
}

/** `url` is where the answer came from, after any redirect. */
export type ApiAnswer = OutboundAnswer<Readable> & { url: URL };

/** A REST system: signs in, follows redirects within its origin, and repeats what may work later. */
export class Api {
  readonly #config: RestConfig;
  readonly #patience: Patience;
  readonly #peer: HttpPeer;
  #token: (() => Promise<string>) | undefined;

  constructor(config: RestConfig, patience: Patience) {
    const ways = (['username', 'token', 'oauth'] as const).filter((way) => config[way]);
    if (ways.length > 1)
      throw new HeddleError('invalid', `The system has both ${ways.join(' and ')}. Keep one way to sign in.`);
    this.#config = config;
    this.#patience = patience;
    this.#peer = new HttpPeer('The API', { ...config, url: new URL('/', config.url).href });
  }

  /** `consume` gets a successful answer, and gets another from the start if the connection is lost meanwhile. */
  fetch<T>(request: ApiRequest, consume: (answer: ApiAnswer) => Promise<T>): Promise<T> {
    const { retries, signal } = this.#patience;
    const shouldRetry = ({ error }: { error: Error }): boolean => hasCode(error, 'unavailable');
    return pRetry(async () => consume(await this.#succeed(request)), {
      retries,
      signal,
      shouldRetry,
      minTimeout: 0,
      onFailedAttempt: async ({ error, attemptNumber, retriesLeft }) => {
        if (retriesLeft === 0 || !shouldRetry({ error })) return;
        const backoff = Math.min(FIRST_WAIT_MS * 2 ** (attemptNumber - 1), MAX_BACKOFF_MS);
        const wait = (error instanceof Refusal ? error.waitMs : undefined) ?? backoff;
        this.#patience.onRetry?.(`Trying again in ${wait / 1000} s. ${error.message}`);
        await sleep(wait, undefined, { signal });
      },
    });
  }

  async #succeed(request: ApiRequest, redirects = 0, renewed = false): Promise<ApiAnswer> {
    const token = await this.#bearer();
    const answer = await this.#send(request, token);
    const { status, headers, data } = answer;
    if (status >= 200 && status < 300) return { ...answer, url: request.url };
    if (status === 401 && token && !renewed) {
      data.destroy();
      this.#token = undefined;
      return this.#succeed(request, redirects, true);
    }
    if (REDIRECTS.has(status) && typeof headers.location === 'string') {
      data.destroy();
      if (redirects === MAX_REDIRECTS)
        throw new HeddleError('invalid', `${shown(request.url)} redirects more than ${MAX_REDIRECTS} times.`);
      // Browsers turn a POST into a GET after 301 and 302 too, which would drop the filter in its body unnoticed.
      const next = status === 303 ? { ...request, method: 'GET' as const, body: undefined } : request;
      const url = follow(headers.location, request.url, 'redirect');
      return this.#succeed({ ...next, url }, redirects + 1, renewed);
    }
    const secrets = [token, this.#config.apiKey?.value, ...this.#peer.credentials];
    throw await refusalOf(
      request,
      answer,
      secrets.filter((secret): secret is string => !!secret),
    );
  }

  #bearer(): Promise<string> | undefined {
    const { oauth } = this.#config;
    if (!oauth) return undefined;
    this.#token ??= reused(() => grantToken(oauth, { ...this.#patience, assumedSeconds: TOKEN_SECONDS }));
    return this.#token();
  }

  #send(
    { method, url, headers, body }: ApiRequest,
    token: string | undefined,
  ): Promise<OutboundAnswer<Readable>> {
    const { apiKey } = this.#config;
    const { pathname, search } = apiKey?.in === 'query' ? withParameter(url, apiKey.name, apiKey.value) : url;
    return this.#peer.stream({
      method,
      path: pathname + search,
      headers: {
        ...headers,
        ...(token && { authorization: `Bearer ${token}` }),
        ...(apiKey && apiKey.in !== 'query' && { [apiKey.name]: apiKey.value }),
      },
      // As bytes, which are sent untouched.
      body: body === undefined ? undefined : Buffer.from(body),
      timeoutMs: this.#patience.timeoutMs,
      signal: this.#patience.signal,
    });
  }
}
