import { listOffsetsV7, Writer } from '@platformatic/kafka';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { offsetsRequest } from '../../src/adapters/kafka/sweep-requests.ts';
import { Wire } from '../../src/adapters/kafka/wire.ts';

const text = fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' });

it("reads what the library's writer wrote, past tagged fields that it does not know", () => {
  const item = fc.record({
    name: fc.option(text),
    offset: fc.maxSafeInteger(),
    tag: fc.uint8Array({ maxLength: 200, size: 'max' }),
  });
  fc.assert(
    fc.property(fc.array(item), (items) => {
      const writer = Writer.create().appendUnsignedVarInt(items.length + 1);
      for (const { name, offset, tag } of items) {
        writer.appendString(name).appendInt64(BigInt(offset));
        writer
          .appendUnsignedVarInt(1)
          .appendUnsignedVarInt(300)
          .appendUnsignedVarInt(tag.length)
          .append(Buffer.from(tag));
      }
      const wire = new Wire(writer.buffer);
      expect(wire.structs(() => ({ name: wire.nullableString(), offset: wire.int64() }))).toEqual(
        items.map(({ name, offset }) => ({ name, offset })),
      );
    }),
    { seed: 5, numRuns: 50 },
  );
});

it('asks for offsets in the same bytes as the library', () => {
  const topics = fc.array(fc.tuple(text, fc.array(fc.nat(), { maxLength: 200, size: 'max' })));
  fc.assert(
    fc.property(
      topics,
      fc.bigInt({ min: -3n, max: 2n ** 48n }),
      fc.boolean(),
      (asked, timestamp, committed) => {
        let sent: Buffer | undefined;
        const connection = {
          send: (_key: number, _version: number, write: () => Writer) => (sent = write().buffer),
        };
        const own = asked.map(([topic, numbers]) => [
          topic,
          numbers.map((partition) => ({ topic, partition })),
        ]);
        offsetsRequest(connection as never, committed, timestamp, own as never);
        const theirs = asked.map(([name, numbers]) => ({
          name,
          partitions: numbers.map((partitionIndex) => ({
            partitionIndex,
            currentLeaderEpoch: -1,
            timestamp,
          })),
        }));
        expect(sent?.toString('hex')).toBe(
          listOffsetsV7.createRequest(-1, Number(committed), theirs).buffer.toString('hex'),
        );
      },
    ),
    { seed: 5, numRuns: 30 },
  );
});
