import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { unescape } from 'node:querystring';
import { pipeline } from 'node:stream/promises';
import type { FileFormat } from '../../contract/batch/ends/formats.ts';
import type { TaskSource } from '../../contract/batch/ends/index.ts';
import { restDefaults } from '../../contract/batch/ends/rest.ts';
import { HeddleError, invalidField, messageOf } from '../../platform/errors.ts';
import type { Bounds, FileSet, LocalFile, Opening } from '../loads/index.ts';
import { splitExtension } from '../storage/index.ts';
import { Api, type ApiAnswer } from './api.ts';
import type { Page } from './page.ts';
import { pagerFor } from './paging.ts';
import { checkSource, firstRequest, type ApiRequest } from './request.ts';
import { tokensIn, tokenValues } from './tokens.ts';
import { shown } from './urls.ts';

async function save({ data, url, headers }: ApiAnswer, number: number, path: string): Promise<Page> {
  const file = createWriteStream(path);
  await pipeline(data, file).catch((error: NodeJS.ErrnoException) => {
    if (error.syscall === 'write' || error.syscall === 'open') throw error;
    throw new HeddleError('unavailable', `The answer of ${shown(url)} broke off: ${messageOf(error)}`);
  });
  return {
    number,
    path,
    bytes: file.bytesWritten,
    url,
    link: typeof headers.link === 'string' ? headers.link : '',
  };
}

function identityOf({ url, body = '' }: ApiRequest): string {
  return createHash('sha256').update(`${url.href} ${body}`).digest('base64');
}

/** Fetches every page into the scratch folder, byte for byte. */
export async function readPages(
  end: TaskSource,
  opening: Opening<'rest'>,
  bounds?: Bounds,
): Promise<FileSet> {
  const { system, order, context } = opening;
  const { maxPages = restDefaults.maxPages } = end.paging ?? {};
  const { retries = restDefaults.retries, requestTimeoutSeconds = restDefaults.requestTimeoutSeconds } = end;
  checkSource(end);
  const bound = tokensIn(end.url ?? '').find((name) => name !== 'logicalTime');
  if (bound && !order.task.incremental)
    throw invalidField('/source/url', `holds {${bound}}, and the task is not incremental`);

  const warn = (message: string): void => context.log('warn', message);
  const api = new Api(system.config, {
    retries,
    timeoutMs: requestTimeoutSeconds * 1000,
    signal: context.signal,
    onRetry: warn,
  });
  const first = firstRequest(system.config.url, end, tokenValues(bounds, order.logicalTime, end.startFrom));
  const pager = pagerFor(first, end.paging, { recordsPath: end.recordsPath ?? '', warn });
  const name = unescape(posix.basename(first.url.pathname)).replaceAll('/', '_') || system.name;
  const [stem, extension] = splitExtension(name);
  const folder = await mkdtemp(join(context.scratchDir, 'pages-'));

  const files: LocalFile[] = [];
  const asked = new Set<string>();
  for (let request: ApiRequest | undefined = pager.first; request;) {
    const number = asked.size + 1;
    if (asked.add(identityOf(request)).size < number)
      throw new HeddleError('invalid', `Page ${number - 1} leads back to a page that has been read.`);
    if (number > maxPages) {
      const hint = 'Raise paging.maxPages, or ask for larger pages.';
      throw new HeddleError('invalid', `${shown(first.url)} needs more than ${maxPages} pages.`, { hint });
    }
    const path = join(folder, `${number}${extension}`);
    const page: Page = await api.fetch(request, (answer) => save(answer, number, path));
    const { next, empty } = await pager.after(page);
    if (!empty && (page.bytes > 0 || end.format === 'binary'))
      files.push({ path, name: end.paging ? `${stem}-page-${number}${extension}` : name });
    request = next;
  }
  context.log('info', `Read ${asked.size === 1 ? '1 page' : `${asked.size} pages`} of ${shown(first.url)}.`);
  return { format: end.format as FileFormat, files };
}
