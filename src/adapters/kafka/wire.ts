import { type API, createAPI, type Writer } from '@platformatic/kafka';
import { mapInSlices } from '../../platform/slices.ts';

/** Reads an answer in Kafka's flexible encoding, where lengths are varints and every structure ends in tagged fields. */
export class Wire {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(bytes: Buffer) {
    this.#bytes = bytes;
  }

  skip(length: number): this {
    this.#at += length;
    return this;
  }

  boolean(): boolean {
    return this.#bytes.readInt8(this.#take(1)) !== 0;
  }

  int16(): number {
    return this.#bytes.readInt16BE(this.#take(2));
  }

  int32(): number {
    return this.#bytes.readInt32BE(this.#take(4));
  }

  /** Exact up to 2^53, which no offset, size or real time reaches. */
  int64(): number {
    const high = this.int32();
    const low = this.#bytes.readUInt32BE(this.#take(4));
    return high === 0 ? low : high * 2 ** 32 + low;
  }

  bigint(): bigint {
    return this.#bytes.readBigInt64BE(this.#take(8));
  }

  /** As Kafka's own tools write it. */
  uuid(): string {
    return this.#bytes.toString('base64url', this.#take(16), this.#at);
  }

  nullableString(): string | null {
    const length = this.#varint() - 1;
    return length < 0 ? null : this.#bytes.toString('utf8', this.#take(length), this.#at);
  }

  string(): string {
    return this.nullableString() ?? '';
  }

  bytes(): Buffer {
    return this.#bytes.subarray(this.#take(Math.max(0, this.#varint() - 1)), this.#at);
  }

  /** A null array reads as an empty one. */
  array<T>(readItem: () => T): T[] {
    // Made at its final size: one that grows by pushing takes room for 17 items, and these are kept by the thousand.
    const items = Array<T>(Math.max(0, this.#varint() - 1));
    for (let index = 0; index < items.length; index++) items[index] = readItem();
    return items;
  }

  struct<T>(readFields: () => T): T {
    const struct = readFields();
    for (let tags = this.#varint(); tags > 0; tags--) {
      this.#varint();
      this.skip(this.#varint());
    }
    return struct;
  }

  structs<T>(readFields: () => T): T[] {
    return this.array(() => this.struct(readFields));
  }

  /** For the list that has an entry for every topic or group. Other requests get a turn while it is read. */
  manyStructs<T>(readFields: () => T): Promise<T[]> {
    return mapInSlices(Array<undefined>(Math.max(0, this.#varint() - 1)), () => this.struct(readFields));
  }

  #take(length: number): number {
    return (this.#at += length) - length;
  }

  #varint(): number {
    let value = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.#bytes.readUInt8(this.#at++);
      value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value;
    }
  }
}

/** One of the library's requests with a parser of our own, which starts after the throttle time. */
export function withParser<Args extends unknown[], Answer>(
  { key, version }: { key: number; version: number },
  createRequest: (...args: Args) => Writer,
  parse: (wire: Wire) => Answer | Promise<Answer>,
): API<Args, Answer> {
  return createAPI<Args, Answer>(
    key,
    version,
    createRequest,
    (_correlationId, _key, _version, reader) =>
      // The library resolves its own promise with this, and so waits for it.
      parse(new Wire(reader.buffer.buffer).skip(4)) as Answer,
  );
}
