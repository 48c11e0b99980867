import { createReadStream, createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { GridFSBucket, ObjectId, type Db } from 'mongodb';

/** The files of keys that incremental loads keep, which may be far larger than a document. */
export class MemoryStore {
  readonly #bucket: GridFSBucket;

  constructor(db: Db) {
    this.#bucket = new GridFSBucket(db, { bucketName: 'task_keys' });
  }

  async put(taskId: string, fence: number, path: string): Promise<string> {
    const upload = this.#bucket.openUploadStream(taskId, { metadata: { fence } });
    await pipeline(createReadStream(path), upload);
    return upload.id.toHexString();
  }

  get(id: string, path: string): Promise<void> {
    return pipeline(this.#bucket.openDownloadStream(new ObjectId(id)), createWriteStream(path));
  }

  /** Removes the task's files from executions before `fence`, but for the one in use. */
  async prune(taskId: string, fence = Infinity, inUse: string | null = null): Promise<void> {
    for await (const { _id } of this.#bucket.find({ filename: taskId, 'metadata.fence': { $lt: fence } }))
      if (_id.toHexString() !== inUse) await this.#bucket.delete(_id);
  }
}
