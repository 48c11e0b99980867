import { pipeline, type Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { joinKeys } from '../../adapters/storage/index.ts';
import type { FileFormat } from '../../contract/batch/ends/formats.ts';
import type { TaskTarget } from '../../contract/batch/ends/index.ts';
import type { DatasetRef } from '../../contract/history.ts';
import type { Clock } from '../../platform/clock.ts';
import { hasCode, invalidField, messageOf } from '../../platform/errors.ts';
import type { FileTarget, LoadContext, LoadOrder, Receipt } from '../loads/index.ts';
import { Journal, type StagedFile } from './journal.ts';
import { Publisher } from './publishing.ts';
import type { Site } from './site.ts';
import { targetOf } from './target-name.ts';

const GZIP_CHUNK_BYTES = 256 * 1024;

/** Writes files into Heddle's own folder, and moves them into place once the load is decided. */
export class StorageTarget implements FileTarget {
  readonly takes = 'files';
  readonly format: FileFormat;
  readonly #site: Site;
  readonly #end: TaskTarget;
  readonly #order: LoadOrder;
  readonly #context: LoadContext;
  readonly #clock: Clock;
  readonly #files: StagedFile[] = [];
  readonly #wanted = new Set<string>();
  readonly #taken = new Set<string>();
  #own: Publisher | undefined;
  /** While true, what is staged belongs to the commit, which a successor would finish. */
  #publishing = false;

  constructor(
    site: Site,
    end: TaskTarget,
    opening: { order: LoadOrder; context: LoadContext },
    clock: Clock,
  ) {
    this.format = end.format as FileFormat;
    this.#site = site;
    this.#end = end;
    this.#order = opening.order;
    this.#context = opening.context;
    this.#clock = clock;
  }

  async settle(instanceId: string): Promise<Receipt | null> {
    const storage = await this.#site.storage();
    const journal = new Journal(storage, this.#order.taskId, instanceId);
    const publisher = new Publisher(storage, journal, this.#order.fence);
    const receipt = await publisher.settle(this.#context.signal);
    if (instanceId === this.#order.instanceId) this.#own = publisher;
    return receipt;
  }

  async stage(content: Readable, { name }: { name?: string }): Promise<{ dataset: DatasetRef }> {
    // An error that comes before the writing starts is thrown by the writing.
    content.on('error', () => {});
    try {
      const { key: wanted, gzip } = targetOf(this.#end, name);
      if (this.#wanted.has(wanted)) {
        const hint = "Leave fileName out to keep the source's names.";
        throw invalidField('/target/fileName', `would give several files the name ${wanted}`, hint);
      }
      const staged = joinKeys(this.#stagingFolder, String(this.#wanted.add(wanted).size));
      const storage = await this.#site.storage();
      const bytes = gzip ? pipeline(content, createGzip({ chunkSize: GZIP_CHUNK_BYTES }), () => {}) : content;
      await storage.write(staged, bytes, this.#context.signal);
      const key = this.#replace ? wanted : await this.#publisher.freeKey(wanted, this.#taken);
      this.#files.push({ staged, wanted, key });
      return { dataset: this.#site.dataset(key) };
    } finally {
      content.destroy();
    }
  }

  async commit(receipt: Receipt): Promise<void> {
    const commit = { receipt, replace: this.#replace, files: this.#files };
    await this.#publisher.prepare(commit);
    this.#publishing = true;
    await this.#publisher.decide(commit).catch((error: unknown) => {
      // After any other failure the entry may have been written.
      this.#publishing = !hasCode(error, 'conflict');
      throw error;
    });
    const files = await this.#publisher.publish(commit);
    this.#publishing = false;
    if (files !== this.#files)
      this.#context.report({ targets: files.map(({ key }) => this.#site.dataset(key)) });
    await this.#publisher.journal.pruneOthers(this.#clock.now().getTime()).catch((error: unknown) => {
      this.#context.log('warn', `Old manifests were not removed. ${messageOf(error)}`);
    });
  }

  async close(): Promise<void> {
    try {
      if (this.#own && !this.#publishing) await (await this.#site.storage()).clear(this.#stagingFolder);
    } catch (error) {
      this.#context.log('warn', `Staged files were left for a later run to remove. ${messageOf(error)}`);
    }
    await this.#site.close();
  }

  get #replace(): boolean {
    return this.#end.write === 'replace';
  }

  get #publisher(): Publisher {
    if (!this.#own) throw new Error('The instance must be settled before anything is written.');
    return this.#own;
  }

  get #stagingFolder(): string {
    return this.#publisher.journal.stagingFolder(this.#order.fence);
  }
}
