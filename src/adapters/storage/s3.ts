import type { Readable } from 'node:stream';
import {
  paginateListObjectsV2,
  S3,
  S3ServiceException,
  type AbortMultipartUploadRequest,
  type CompletedPart,
} from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import pLimit from 'p-limit';
import type { SystemSpec } from '../../contract/systems.ts';
import { HeddleError, messageOf } from '../../platform/errors.ts';
import { ORIGIN, rangesOf, REQUEST_TIMEOUT_MS, type Bucket, type Copy, type ObjectInfo } from './objects.ts';

/** An upload has at most 10,000 parts, so a file has at most 156 GiB. */
const UPLOAD_PART_BYTES = 16 * 1024 * 1024;
const COPY_PART_BYTES = 256 * 1024 * 1024;
const PARTS_AT_ONCE = 4;

const statusOf = (error: unknown): number | undefined =>
  error instanceof S3ServiceException ? error.$metadata.httpStatusCode : undefined;

/** Gives null for an answer with one of these statuses, unless it is the bucket that is missing. */
function unless<T>(statuses: number[], request: Promise<T>): Promise<T | null> {
  return request.catch((error: Error) => {
    if (statuses.includes(statusOf(error) ?? 0) && error.name !== 'NoSuchBucket') return null;
    throw error;
  });
}

export class S3Bucket implements Bucket {
  readonly #client: S3;
  readonly #name: string;

  constructor(config: SystemSpec<'s3'>['config']) {
    const { region = 'us-east-1', endpoint, accessKeyId, secretAccessKey, sessionToken } = config;
    if (!accessKeyId !== !secretAccessKey)
      throw new HeddleError('invalid', 'The system needs both accessKeyId and secretAccessKey, or neither.');
    this.#name = config.bucket;
    this.#client = new S3({
      region,
      endpoint,
      forcePathStyle: config.forcePathStyle ?? endpoint !== undefined,
      credentials:
        accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey, sessionToken } : undefined,
      // Many stores that are not Amazon's refuse the trailing checksums which are sent otherwise.
      requestChecksumCalculation: 'WHEN_REQUIRED',
      responseChecksumValidation: 'WHEN_REQUIRED',
      requestHandler: { requestTimeout: REQUEST_TIMEOUT_MS, throwOnRequestTimeout: true },
    });
  }

  async *list(prefix: string, abortSignal?: AbortSignal): AsyncIterable<string[]> {
    const input = { Bucket: this.#name, Prefix: prefix, Delimiter: '/' };
    for await (const page of paginateListObjectsV2({ client: this.#client }, input, { abortSignal })) {
      const { Contents = [], CommonPrefixes = [] } = page;
      yield [...Contents.map(({ Key }) => Key!), ...CommonPrefixes.map(({ Prefix }) => Prefix!)];
    }
  }

  async head(key: string, abortSignal?: AbortSignal): Promise<ObjectInfo | null> {
    const head = await unless([404], this.#client.headObject(this.#at(key), { abortSignal }));
    return (
      head && {
        size: head.ContentLength!,
        modified: head.LastModified!,
        version: head.ETag!,
        origin: head.Metadata?.[ORIGIN],
      }
    );
  }

  async get(key: string, abortSignal?: AbortSignal): Promise<Readable | null> {
    const answer = await unless([404], this.#client.getObject(this.#at(key), { abortSignal }));
    return answer && (answer.Body as Readable);
  }

  async upload(key: string, content: Readable, signal?: AbortSignal): Promise<void> {
    const upload = new Upload({
      client: this.#client,
      params: { ...this.#at(key), Body: content },
      partSize: UPLOAD_PART_BYTES,
      queueSize: PARTS_AT_ONCE,
    });
    const abort = (): void => void upload.abort();
    signal?.addEventListener('abort', abort);
    await upload.done().finally(() => signal?.removeEventListener('abort', abort));
  }

  async putNew(key: string, text: string, abortSignal?: AbortSignal): Promise<boolean> {
    const input = { ...this.#at(key), Body: Buffer.from(text), IfNoneMatch: '*' };
    return (await unless([409, 412], this.#client.putObject(input, { abortSignal }))) !== null;
  }

  /** CopyObject would be one request, but it ends at 5 GB and fewer stores honour its conditions. */
  async copy({ from, to, size, origin, replace, isDue }: Copy): Promise<boolean> {
    const client = this.#client;
    const { UploadId } = await client.createMultipartUpload({
      ...this.#at(to),
      Metadata: { [ORIGIN]: origin },
    });
    const upload = { ...this.#at(to), UploadId };
    const complete = async (): Promise<boolean> => {
      const Parts = await this.#copyParts(from, size, upload);
      if (!(await isDue())) return false;
      await client.completeMultipartUpload({
        ...upload,
        MultipartUpload: { Parts },
        IfNoneMatch: replace ? undefined : '*',
      });
      return true;
    };
    let completed = false;
    try {
      return (completed = (await unless([404, 409, 412], complete())) ?? false);
    } finally {
      if (!completed) await unless([404], client.abortMultipartUpload(upload));
    }
  }

  abortCopies(key: string): Promise<void> {
    return this.#abortUploads(key, (its) => its === key);
  }

  async delete(key: string, IfMatch?: string): Promise<void> {
    // A store that is not Amazon's may ignore the condition.
    if (IfMatch !== undefined && (await this.head(key))?.version !== IfMatch) return;
    await unless([404, 412], this.#client.deleteObject({ ...this.#at(key), IfMatch }));
  }

  async deleteAll(prefix: string): Promise<void> {
    await this.#abortUploads(prefix, (key) => key.startsWith(prefix));
    const pages = paginateListObjectsV2({ client: this.#client }, { Bucket: this.#name, Prefix: prefix });
    for await (const { Contents = [] } of pages)
      await pLimit(PARTS_AT_ONCE).map(Contents, ({ Key }) => this.delete(Key!));
  }

  explain(error: unknown): { status: number | undefined; reason: string } {
    const status = statusOf(error);
    // The answer to a HEAD has no body to take a message from.
    const message = messageOf(error).replace(/^Unknown(Error)?$/, '');
    return { status, reason: status ? `the store answered ${status}. ${message}`.trim() : message };
  }

  close(): void {
    this.#client.destroy();
  }

  #at(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.#name, Key: key };
  }

  async #copyParts(
    from: string,
    size: number,
    upload: AbortMultipartUploadRequest,
  ): Promise<CompletedPart[]> {
    if (size === 0) {
      const { ETag } = await this.#client.uploadPart({ ...upload, PartNumber: 1, Body: Buffer.alloc(0) });
      return [{ PartNumber: 1, ETag }];
    }
    const CopySource = [this.#name, ...from.split('/')].map(encodeURIComponent).join('/');
    return pLimit(PARTS_AT_ONCE).map(rangesOf(size, COPY_PART_BYTES), async ({ start, length }, index) => {
      // Amazon takes no range of a small object.
      const CopySourceRange = length < size ? `bytes=${start}-${start + length - 1}` : undefined;
      const part = { ...upload, PartNumber: index + 1, CopySource, CopySourceRange };
      return { PartNumber: index + 1, ETag: (await this.#client.uploadPartCopy(part)).CopyPartResult?.ETag };
    });
  }

  /** One page holds them all: an execution uploads few files at a time, and a key sorts before those that it starts. */
  async #abortUploads(prefix: string, isMeant: (key: string) => boolean): Promise<void> {
    const { Uploads = [] } = await this.#client.listMultipartUploads({ Bucket: this.#name, Prefix: prefix });
    for (const { Key = '', UploadId } of Uploads)
      if (isMeant(Key))
        await unless([404], this.#client.abortMultipartUpload({ ...this.#at(Key), UploadId }));
  }
}
