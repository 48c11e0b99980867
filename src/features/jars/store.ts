import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { GridFSBucket, type Db, type GridFSFile } from 'mongodb';
import type { Jar } from '../../contract/jars.ts';

export type StoredJar = Omit<Jar, 'jobs'>;

function toJar({ filename, length, uploadDate, metadata }: GridFSFile): StoredJar {
  const { name, by } = metadata as { name: string; by: string };
  return { id: filename, name, bytes: length, createDate: uploadDate.toISOString(), createdBy: by };
}

/** A file's name is its id. Two uploads at once may leave two equal files, of which the older is the one that counts. */
export class JarStore {
  readonly #bucket: GridFSBucket;

  constructor(db: Db) {
    this.#bucket = new GridFSBucket(db, { bucketName: 'jars' });
  }

  async all(): Promise<StoredJar[]> {
    const newestFirst = await this.#bucket.find({}, { sort: { uploadDate: -1 } }).toArray();
    return [...new Map(newestFirst.map((file) => [file.filename, toJar(file)])).values()];
  }

  async find(id: string): Promise<StoredJar | undefined> {
    const file = await this.#bucket.find({ filename: id }, { sort: { uploadDate: 1 } }).next();
    return file ? toJar(file) : undefined;
  }

  add(id: string, content: Buffer, metadata: { name: string; by: string }): Promise<void> {
    return pipeline(Readable.from([content]), this.#bucket.openUploadStream(id, { metadata }));
  }

  content(id: string): Promise<Buffer<ArrayBuffer>> {
    return buffer(this.#bucket.openDownloadStreamByName(id));
  }

  async delete(id: string): Promise<void> {
    for await (const { _id } of this.#bucket.find({ filename: id })) await this.#bucket.delete(_id);
  }
}
