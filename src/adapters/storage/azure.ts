import { randomUUID } from 'node:crypto';
import type { Readable } from 'node:stream';
import {
  ContainerClient,
  newPipeline,
  RestError,
  StorageSharedKeyCredential,
  type BlockBlobClient,
  type RequestPolicyFactory,
} from '@azure/storage-blob';
import pLimit from 'p-limit';
import type { SystemSpec } from '../../contract/systems.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { messageOf } from '../../platform/errors.ts';
import { ORIGIN, rangesOf, REQUEST_TIMEOUT_MS, type Bucket, type Copy, type ObjectInfo } from './objects.ts';

/** A blob has at most 50,000 blocks, so a file has at most 390 GiB. */
const BLOCK_BYTES = 8 * 1024 * 1024;
const BLOCKS_AT_ONCE = 4;
const TAKEN = ['BlobAlreadyExists', 'ConditionNotMet'];
const IF_NEW = { ifNoneMatch: '*' };

/** The client's own time-out is only a request to the server. This one ends the wait. */
const timeLimit: RequestPolicyFactory = {
  create: (next) => ({
    sendRequest: (request) =>
      next.sendRequest(Object.assign(request, { timeout: REQUEST_TIMEOUT_MS })).catch((error: Error) => {
        const timedOut = error.name === 'AbortError' && !request.abortSignal?.aborted;
        throw timedOut ? new Error(`no answer within ${REQUEST_TIMEOUT_MS / 1000} s`) : error;
      }),
  }),
};

const codeOf = (error: unknown): string | undefined =>
  error instanceof RestError ? (error.response?.headers.get('x-ms-error-code') ?? error.code) : undefined;

/** Gives null for an answer with one of these error codes. */
function unless<T>(codes: string[], request: Promise<T>): Promise<T | null> {
  return request.catch((error: unknown) => {
    if (codes.includes(codeOf(error) ?? '')) return null;
    throw error;
  });
}

export class AzureContainer implements Bucket {
  readonly #container: ContainerClient;

  constructor({ account, container, endpoint, accountKey, sasToken }: SystemSpec<'azure-blob'>['config']) {
    const url = new URL(endpoint ?? `https://${account}.blob.core.windows.net`);
    url.pathname = `${url.pathname.replace(/\/$/, '')}/${encodeURIComponent(container)}`;
    if (sasToken && !accountKey) url.search = sasToken;
    const credential = accountKey ? new StorageSharedKeyCredential(account, accountKey) : undefined;
    const pipeline = newPipeline(credential, { retryOptions: { maxTries: 4, retryDelayInMs: 250 } });
    pipeline.factories.unshift(timeLimit);
    this.#container = new ContainerClient(url.href, pipeline);
  }

  async *list(prefix: string, abortSignal?: AbortSignal): AsyncIterable<string[]> {
    for await (const { segment } of this.#container
      .listBlobsByHierarchy('/', { prefix, abortSignal })
      .byPage())
      yield [...segment.blobItems, ...(segment.blobPrefixes ?? [])].map(({ name }) => name);
  }

  async head(key: string, abortSignal?: AbortSignal): Promise<ObjectInfo | null> {
    const head = await unless(['BlobNotFound'], this.#blob(key).getProperties({ abortSignal }));
    return (
      head && {
        size: head.contentLength!,
        modified: head.lastModified!,
        version: head.etag!,
        origin: head.metadata?.[ORIGIN],
      }
    );
  }

  async get(key: string, abortSignal?: AbortSignal): Promise<Readable | null> {
    const answer = await unless(['BlobNotFound'], this.#blob(key).download(0, undefined, { abortSignal }));
    return answer && (answer.readableStreamBody as Readable);
  }

  async upload(key: string, content: Readable, abortSignal?: AbortSignal): Promise<void> {
    await this.#blob(key).uploadStream(content, BLOCK_BYTES, BLOCKS_AT_ONCE, { abortSignal });
  }

  async putNew(key: string, text: string, abortSignal?: AbortSignal): Promise<boolean> {
    const request = this.#blob(key).upload(text, Buffer.byteLength(text), {
      conditions: IF_NEW,
      abortSignal,
    });
    return (await unless(TAKEN, request)) !== null;
  }

  /**
   * Through this process, since the service's own copy shows an empty blob until it has finished. Committing a list of
   * blocks discards the blob's other blocks, so a copy that a frozen runner began cannot end after this one.
   */
  async copy({ from, to, size, origin, replace, isDue }: Copy): Promise<boolean> {
    const [source, target] = [this.#blob(from), this.#blob(to)];
    const complete = async (): Promise<boolean> => {
      const blocks = await pLimit(BLOCKS_AT_ONCE).map(
        rangesOf(size, BLOCK_BYTES),
        async ({ start, length }) => {
          const id = btoa(randomUUID());
          const block = await withDeadline(undefined, REQUEST_TIMEOUT_MS, (abortSignal) =>
            source.downloadToBuffer(start, length, { blockSize: BLOCK_BYTES, abortSignal }),
          );
          await target.stageBlock(id, block, length);
          return id;
        },
      );
      if (!(await isDue())) return false;
      await target.commitBlockList(blocks, {
        metadata: { [ORIGIN]: origin },
        conditions: replace ? {} : IF_NEW,
      });
      return true;
    };
    return (await unless([...TAKEN, 'InvalidBlockList', 'BlobNotFound'], complete())) ?? false;
  }

  async delete(key: string, ifMatch?: string): Promise<void> {
    await unless(['ConditionNotMet'], this.#blob(key).deleteIfExists({ conditions: { ifMatch } }));
  }

  async deleteAll(prefix: string): Promise<void> {
    const names: string[] = [];
    for await (const { name } of this.#container.listBlobsFlat({ prefix, includeUncommitedBlobs: true }))
      names.push(name);
    // With a hierarchical namespace folders are listed too, and can go only after what is in them.
    for (const name of names.reverse()) await this.delete(name);
  }

  explain(error: unknown): { status: number | undefined; reason: string } {
    const status = error instanceof RestError ? error.statusCode : undefined;
    return {
      status,
      reason: status ? `the store answered ${status} ${codeOf(error) ?? ''}`.trim() : messageOf(error),
    };
  }

  #blob(key: string): BlockBlobClient {
    return this.#container.getBlockBlobClient(key);
  }
}
