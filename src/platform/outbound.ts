import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import { unescape } from 'node:querystring';
import type { Readable } from 'node:stream';
import axios, { type AxiosInstance, type ResponseType } from 'axios';
import type { HttpEndpoint } from '../contract/connection.ts';
import { unlessStalled, withDeadline } from './deadline.ts';
import { HeddleError, messageOf } from './errors.ts';
import { maskIn } from './masking.ts';

const TIMEOUT_MS = 10_000;
const MAX_ANSWER_BYTES = 256 * 1024 * 1024;
/** Below the 30 s after which Jetty closes an idle connection, so that a request never meets a closing one. */
const IDLE_MS = 15_000;

export interface OutboundRequest {
  method?: string;
  /** Appended to the endpoint's URL as it is, so encode each segment. */
  path?: string;
  /** An array repeats its key. */
  query?: Record<string, unknown>;
  /** Sent as JSON, unless it is URLSearchParams or text with a content type of its own. */
  body?: unknown;
  headers?: Record<string, string>;
  /** Leaves the answer as text instead of parsing JSON. */
  text?: boolean;
  timeoutMs?: number;
  /** A longer answer counts as none. */
  maxBytes?: number;
  signal?: AbortSignal;
}

export interface OutboundAnswer<T> {
  status: number;
  /** Parsed JSON, or the text when it is not JSON. */
  data: T;
  /** By lower-case name. */
  headers: Record<string, unknown>;
}

/** Every form in which the endpoint's secrets are sent. */
function credentialsOf({ url, username, password = '', token }: HttpEndpoint): string[] {
  const inUrl = new URL(url);
  const pairs = [
    ...(username === undefined ? [] : [[username, password]]),
    ...(inUrl.username || inUrl.password
      ? [[inUrl.username, inUrl.password].map((part) => unescape(part))]
      : []),
  ];
  const basic = pairs.flatMap((pair) => [pair[1], Buffer.from(pair.join(':')).toString('base64')]);
  return [token, ...basic].filter((secret): secret is string => Boolean(secret));
}

/** An HTTP server that Heddle calls. It follows no redirect, since credentials are meant for one host. */
export class HttpPeer {
  /** For messages: what it is and where, without the path or credentials. */
  readonly label: string;
  /** A careless server quotes them when it refuses. `send` masks them there, and the reader of a `stream` must. */
  readonly credentials: string[];
  readonly #http: AxiosInstance;

  constructor(what: string, endpoint: HttpEndpoint) {
    const { url, username, password, token, tls } = endpoint;
    this.credentials = credentialsOf(endpoint);
    this.label = `${what} at ${new URL(url).origin}`;
    const pool = { keepAlive: true, timeout: IDLE_MS };
    this.#http = axios.create({
      baseURL: url,
      allowAbsoluteUrls: false,
      auth: username === undefined ? undefined : { username, password: password ?? '' },
      headers: token ? { authorization: `Bearer ${token}` } : {},
      httpAgent: new HttpAgent(pool),
      httpsAgent: new HttpsAgent({ ...pool, ...tls }),
      maxRedirects: 0,
      paramsSerializer: { indexes: null },
      validateStatus: null,
    });
  }

  /** Resolves for every status. Throws `unavailable` when there is no answer, or the signal's reason. */
  async send<T = unknown>(request: OutboundRequest = {}): Promise<OutboundAnswer<T>> {
    const { text, maxBytes = MAX_ANSWER_BYTES } = request;
    const answer = await this.#request<T>(request, text ? 'text' : undefined, maxBytes);
    if (answer.status < 400 || this.credentials.length === 0) return answer;
    const data = JSON.parse(JSON.stringify(answer.data), (_, value: unknown) =>
      typeof value === 'string' ? maskIn(value, this.credentials) : value,
    ) as T;
    return { ...answer, data };
  }

  /**
   * As `send`, for an answer of any length, which the caller reads or destroys. The time-out is that of a silence, before
   * the answer or within it.
   */
  async stream(request: Omit<OutboundRequest, 'text' | 'maxBytes'>): Promise<OutboundAnswer<Readable>> {
    const answer = await this.#request<Readable>(request, 'stream', -1);
    return { ...answer, data: unlessStalled(answer.data, request.timeoutMs ?? TIMEOUT_MS, request.signal) };
  }

  #request<T>(
    request: OutboundRequest,
    responseType: ResponseType | undefined,
    maxContentLength: number,
  ): Promise<OutboundAnswer<T>> {
    const { method, path = '', query, body, headers, timeoutMs = TIMEOUT_MS } = request;
    return withDeadline(request.signal, timeoutMs, async (signal) => {
      try {
        const config = {
          method,
          url: path,
          params: query,
          data: body,
          headers,
          responseType,
          maxContentLength,
          signal,
        } as const;
        const answer = await this.#http.request<T>(config);
        return { status: answer.status, data: answer.data, headers: answer.headers };
      } catch (error) {
        request.signal?.throwIfAborted();
        const reason = messageOf(signal.aborted ? signal.reason : error).trim();
        throw new HeddleError('unavailable', `${this.label} cannot be reached: ${reason}`);
      }
    });
  }
}
