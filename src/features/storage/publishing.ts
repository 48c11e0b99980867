import type { Storage } from '../../adapters/storage/index.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { Receipt } from '../loads/index.ts';
import type { Commit, Journal, JournalEntry, StagedFile } from './journal.ts';
import { splitExtension } from './paths.ts';
import { eachOf } from './several.ts';

function overtaken(): HeddleError {
  return new HeddleError('conflict', 'A later execution has taken this instance over.');
}

/** One execution's hold on an instance in a target. */
export class Publisher {
  readonly #storage: Storage;
  readonly #fence: number;
  readonly journal: Journal;

  constructor(storage: Storage, journal: Journal, fence: number) {
    this.#storage = storage;
    this.journal = journal;
    this.#fence = fence;
  }

  /** Takes the instance from earlier executions, finishes a commit that one had decided, and clears what they staged. */
  async settle(signal: AbortSignal): Promise<Receipt | null> {
    const fence = this.#fence;
    let last = await this.journal.read(signal);
    while (!last || (last.state !== 'published' && last.fence < fence)) {
      await this.journal.add({ ...(last ?? { state: 'open' }), fence }, signal);
      last = await this.journal.read(signal);
    }
    if (last.state === 'publishing') {
      if (last.fence > fence) throw overtaken();
      await this.publish(last.commit);
    }
    const earlier = new Set(this.journal.entries.map((entry) => entry.fence).filter((its) => its < fence));
    for (const its of earlier) await this.#storage.clear(this.journal.stagingFolder(its));
    return last.state === 'open' ? null : last.commit.receipt;
  }

  /**
   * The first key that is not taken. The suffix is the execution's number, which no other run has, so there is nothing to
   * search for however many runs there have been.
   */
  async freeKey(wanted: string, taken: Set<string>): Promise<string> {
    const [stem, extension] = splitExtension(wanted);
    for (let n = 0; ; n++) {
      const key = n === 0 ? wanted : `${stem}-${this.#fence}${n > 1 ? `-${n}` : ''}${extension}`;
      if (taken.has(key)) continue;
      taken.add(key);
      if (!(await this.#storage.stat(key))) return key;
    }
  }

  /** Throws for what would stop a commit half way, as far as that can be told beforehand. */
  async prepare({ files }: Commit): Promise<void> {
    if ((await this.journal.read())?.fence !== this.#fence) throw overtaken();
    await eachOf(files, async ({ staged, key }) => this.#storage.prepareMove?.(staged, key));
  }

  /** The point of no return. */
  decide(commit: Commit): Promise<void> {
    return this.#record({ state: 'publishing', fence: this.#fence, commit });
  }

  /**
   * Moves the files of a decided commit into place and writes the manifest. It follows no signal, since to stop half way
   * would leave a part of the load visible. Gives the files as they were published.
   */
  async publish(commit: Commit): Promise<StagedFile[]> {
    const taken = new Set(commit.files.map(({ key }) => key));
    for (let pending = commit.files; pending.length > 0;) {
      const moved = await eachOf(pending, ({ staged, key }) => this.#storage.move(staged, key, commit));
      const refused = pending.filter((_, index) => !moved[index]);
      pending = await eachOf(refused, async (file) => ({
        ...file,
        key: await this.freeKey(file.wanted, taken),
      }));
      if (pending.length === 0) break;
      // A new name is recorded before it is used, or a successor could publish the same file under another.
      const renamed = new Map(pending.map((file) => [file.staged, file]));
      commit = { ...commit, files: commit.files.map((file) => renamed.get(file.staged) ?? file) };
      await this.decide(commit);
    }
    await this.#record({ state: 'published', fence: this.#fence, commit });
    return commit.files;
  }

  async #record(entry: JournalEntry): Promise<void> {
    if (this.journal.entries.at(-1)?.fence !== this.#fence || !(await this.journal.add(entry)))
      throw overtaken();
  }
}
