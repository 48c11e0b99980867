import { createHash } from 'node:crypto';
import { applyEdits, modify } from 'jsonc-parser';
import { isLosslessNumber, stringify, type LosslessNumber } from 'lossless-json';
import type { Paging } from '../../contract/batch/ends/rest.ts';
import { HeddleError } from '../../platform/errors.ts';
import { documentOf, valueAt, type Page } from './page.ts';
import type { ApiRequest } from './request.ts';
import { follow, nextLink, withParameter } from './urls.ts';

type By<B extends Paging['by']> = Extract<Paging, { by: B }>;

/** Walks through the pages of one load. */
export interface Pager {
  first: ApiRequest;
  /** Gives no request after the last page. `empty` marks a page that only showed the end. */
  after(page: Page): Promise<{ next?: ApiRequest; empty?: boolean }>;
}

interface Reading {
  recordsPath: string;
  warn: (message: string) => void;
}

function misread(page: Page, what: string, hint: string): HeddleError {
  return new HeddleError('upstream_error', `Page ${page.number} ${what}.`, { hint });
}

function withPosition(
  request: ApiRequest,
  { by, parameter = by, in: place }: By<'page' | 'offset' | 'cursor'>,
  value: string | number | LosslessNumber,
): ApiRequest {
  if (place !== 'body') return { ...request, url: withParameter(request.url, parameter, String(value)) };
  // The text is edited, so that the rest of the body keeps its digits.
  const body = request.body ?? '{}';
  const slot = '\0position';
  const edited = applyEdits(body, modify(body, parameter.split('.'), slot, {}));
  return { ...request, body: edited.replace(JSON.stringify(slot), () => stringify(value)!) };
}

/** Undefined if the task does not ask. */
function saysMore(page: Page, document: unknown, morePath: string | undefined): boolean | undefined {
  const more = morePath === undefined ? undefined : valueAt(document, morePath);
  if (morePath === undefined || typeof more === 'boolean') return more as boolean | undefined;
  throw misread(page, `has neither true nor false at ${morePath}`, 'Check morePath.');
}

/** A short page does not end the load, since an API may give fewer records than were asked for. */
function counting(request: ApiRequest, paging: By<'page' | 'offset'>, { recordsPath }: Reading): Pager {
  let position = paging.start ?? (paging.by === 'page' ? 1 : 0);
  const seen = new Map<string, number>();
  return {
    first: withPosition(request, paging, position),
    async after(page) {
      const document = page.bytes > 0 ? await documentOf(page) : null;
      const records = valueAt(document, recordsPath);
      if (records !== null && !Array.isArray(records))
        throw misread(
          page,
          `has no list at ${recordsPath || 'its top'}`,
          'Say where the records are with recordsPath.',
        );
      const more = document !== null && saysMore(page, document, paging.morePath);
      const count = records?.length ?? 0;
      if (count > 0) {
        const digest = createHash('sha256').update(stringify(records)!).digest('base64');
        const earlier = seen.get(digest);
        if (earlier) {
          const hint = `The API may not know the parameter ${paging.parameter ?? paging.by}. If it repeats its last page, give morePath.`;
          throw new HeddleError('invalid', `Page ${page.number} has the same records as page ${earlier}.`, {
            hint,
          });
        }
        seen.set(digest, page.number);
      }
      position += paging.by === 'page' ? 1 : count;
      return {
        empty: count === 0,
        next: (more ?? count > 0) ? withPosition(request, paging, position) : undefined,
      };
    },
  };
}

/** The cursor or URL that a page points on with. */
function pointerOf(
  page: Page,
  document: unknown,
  path: string,
  { warn }: Reading,
): string | LosslessNumber | undefined {
  const value = valueAt(document, path);
  // Many APIs leave the field out of the last page, so a mistyped path looks like a load of one page.
  if (value === undefined && page.number === 1)
    warn(`The first page has no ${path}, so it is taken for the only one.`);
  if (!value) return undefined;
  if (typeof value === 'string' || isLosslessNumber(value)) return value;
  throw misread(page, `has neither text nor a number at ${path}`, "Check the paging's path.");
}

export function pagerFor(request: ApiRequest, paging: Paging | undefined, reading: Reading): Pager {
  const towards = (link: string | undefined, page: Page): { next?: ApiRequest } => ({
    next: link ? { ...request, url: follow(link, page.url, 'next link') } : undefined,
  });
  const pointing = (step: (page: Page, document: unknown) => { next?: ApiRequest }): Pager => ({
    first: request,
    after: async (page) => (page.bytes > 0 ? step(page, await documentOf(page)) : {}),
  });
  switch (paging?.by) {
    case undefined:
      return { first: request, after: async () => ({}) };
    case 'page':
    case 'offset':
      return counting(request, paging, reading);
    case 'link':
      return { first: request, after: async (page) => towards(nextLink(page.link), page) };
    case 'next-url':
      return pointing((page, document) =>
        towards(pointerOf(page, document, paging.nextPath, reading)?.toString(), page),
      );
    case 'cursor':
      return pointing((page, document) => {
        const more = saysMore(page, document, paging.morePath);
        const cursor = more === false ? undefined : pointerOf(page, document, paging.cursorPath, reading);
        if (more && !cursor)
          throw misread(page, `says that more follow, and has no ${paging.cursorPath}`, 'Check cursorPath.');
        return { next: cursor ? withPosition(request, paging, cursor) : undefined };
      });
  }
}
