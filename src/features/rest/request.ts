import { formatOf, type TaskSource } from '../../contract/batch/ends/index.ts';
import { pointer } from '../../contract/problem.ts';
import { invalidField, messageOf } from '../../platform/errors.ts';
import { fillBody, fillUrl, tokenValues, type TokenValues } from './tokens.ts';
import { below, checkRelative } from './urls.ts';

export interface ApiRequest {
  method: 'GET' | 'POST';
  url: URL;
  /** By lower-case name. */
  headers: Record<string, string>;
  body?: string;
}

const OWN_HEADERS = /^(host|content-length|transfer-encoding|connection|(proxy-)?authorization)$/i;

function contentOf(end: TaskSource, values: TokenValues): Omit<ApiRequest, 'url'> {
  const { method = 'GET', body } = end;
  const given = Object.entries(end.headers ?? {}).map(
    ([name, value]) => [name.toLowerCase(), value] as const,
  );
  const headers = Object.fromEntries(given);
  if (method === 'GET') return { method, headers };
  const contentType = (headers['content-type'] ??= 'application/json');
  return { method, headers, body: body ? fillBody(body, contentType, values) : undefined };
}

/** The request for the first page, before paging has set its parameter. */
export function firstRequest(baseUrl: string, end: TaskSource, values: TokenValues): ApiRequest {
  return { ...contentOf(end, values), url: below(baseUrl, fillUrl(end.url ?? '', values), '/source/url') };
}

/** Throws `invalid` for what the schema cannot tell. */
export function checkSource(end: TaskSource): void {
  checkRelative(end.url ?? '', '/source/url');
  const own = Object.keys(end.headers ?? {}).find((name) => OWN_HEADERS.test(name));
  if (own) {
    const hint = 'Credentials go in the system: token, username, apiKey or oauth.';
    throw invalidField(pointer(['source', 'headers', own]), 'is set by Heddle', hint);
  }

  const samples = tokenValues({ type: 'integer', before: '1', nulls: false }, new Date(0), '0');
  const { method, headers, body = '{}' } = contentOf(end, samples);
  const isJson = method === 'POST' && /^application\/([\w.-]+\+)?json\b(?!-)/i.test(headers['content-type']!);
  let document: unknown;
  try {
    if (isJson) document = JSON.parse(body);
  } catch (error) {
    const hint = 'For another kind of body, give a Content-Type header.';
    throw invalidField('/source/body', `is not JSON: ${messageOf(error)}`, hint);
  }

  const { paging } = end;
  if (paging && paging.by !== 'link' && formatOf(end) !== 'json')
    throw invalidField('/source/paging/by', 'must be link, unless the format is json');
  if (paging && 'in' in paging && paging.in === 'body' && document?.constructor !== Object)
    throw invalidField('/source/paging/in', 'can be body only for a POST of a JSON object');
}
