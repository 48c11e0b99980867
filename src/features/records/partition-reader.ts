import { sizeOf, type KafkaCluster, type RawRecord, type Span } from '../../adapters/kafka/index.ts';
import { messageOf } from '../../platform/errors.ts';
import type { Direction } from './cursor.ts';

const MAX_RECORDS = 2000;

function totalSize(records: RawRecord[]): number {
  return records.reduce((sum, record) => sum + sizeOf(record), 0);
}

/** A fetched record is a view of its whole batch, and one such for each of many partitions would fill memory. */
function detached({ key, value, headers, ...position }: RawRecord): RawRecord {
  const copy = (bytes: Buffer | null): Buffer | null => bytes && Buffer.from(bytes);
  const copies = headers.map((header) => ({ key: header.key, value: copy(header.value) }));
  return { ...position, key: copy(key), value: copy(value), headers: copies };
}

/** Walks one partition in either direction, a fetch at a time. */
export class PartitionReader {
  readonly span: Span;
  error: string | null = null;
  readonly #cluster: Pick<KafkaCluster, 'fetch'>;
  readonly #forward: boolean;
  /** Fetched and not yet taken, the next one last. */
  #held: RawRecord[] = [];
  #fetchedTo: number;
  /** How many offsets the next fetch asks for. */
  #window: number;

  constructor(
    cluster: Pick<KafkaCluster, 'fetch'>,
    span: Span,
    direction: Direction,
    from: number,
    window: number,
  ) {
    this.span = span;
    this.#cluster = cluster;
    this.#forward = direction === 'forward';
    this.#fetchedTo = Math.min(Math.max(from, span.start), span.end);
    this.#window = window;
  }

  get next(): RawRecord | undefined {
    return this.#held.at(-1);
  }

  /** For a cursor. */
  get position(): number {
    return this.next ? this.next.offset + (this.#forward ? 0 : 1) : this.#fetchedTo;
  }

  get needsFetch(): boolean {
    return !this.next && !this.error && this.#fetchedTo !== (this.#forward ? this.span.end : this.span.start);
  }

  take(): RawRecord {
    return this.#held.pop()!;
  }

  /** Gives the bytes that it read. It may find no record and need another fetch. A failure is kept in `error`. */
  async fetch(maxBytes: number): Promise<number> {
    const { topic, partition, start, end } = this.span;
    const offset = this.#forward ? this.#fetchedTo : Math.max(start, this.#fetchedTo - this.#window);
    const upTo = this.#forward ? end : this.#fetchedTo;
    const maxRecords = Math.min(this.#window, MAX_RECORDS);
    try {
      const { records, nextOffset } = await this.#cluster.fetch(
        { topic, partition, offset },
        { maxBytes, maxRecords },
      );
      const bytes = totalSize(records);
      // No progress means that compaction has left nothing from here on.
      const reached = nextOffset > offset ? Math.min(nextOffset, upTo) : upTo;
      const wanted = records.filter((record) => record.offset < upTo).map(detached);
      if (!this.#forward && reached < upTo) {
        // Kafka reads only forward, so the window's newest records, which come first, did not fit in the fetch.
        this.#window = Math.max(1, Math.min(Math.floor((upTo - offset) / 2), upTo - reached));
        return bytes;
      }
      this.#held = this.#forward ? wanted.reverse() : wanted;
      this.#fetchedTo = this.#forward ? reached : offset;
      const hasRoom = totalSize(wanted) < maxBytes / 3 && wanted.length < MAX_RECORDS / 2;
      if (hasRoom) this.#window = Math.min(this.#window * 2, end - start);
      return bytes;
    } catch (error) {
      this.error = messageOf(error);
      return 0;
    }
  }
}
