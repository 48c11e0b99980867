// The requests that every sweep makes about every partition. @platformatic/kafka's general reader and writer took about a
// quarter of a sweep's processor time on them, and its parsers throw on a single item's error.
import { describeLogDirsV2, listOffsetsV7, metadataV12, offsetFetchV8, Writer } from '@platformatic/kafka';
import type { BrokerMetadata, PartitionMetadata, Position, TopicMetadata, TopicPartition } from './types.ts';
import { type Wire, withParser } from './wire.ts';

function readPartition(wire: Wire, topic: string): PartitionMetadata {
  const partition = wire.skip(2).int32(); // after the error code
  const leader = wire.int32();
  const replicas = wire.skip(4).array(() => wire.int32()); // after the leader epoch
  const inSyncReplicas = wire.array(() => wire.int32());
  wire.array(() => wire.int32()); // offline replicas
  return { topic, partition, leader: leader < 0 ? null : leader, replicas, inSyncReplicas };
}

function readTopic(wire: Wire): TopicMetadata & { errorCode: number } {
  const [errorCode, name, id, internal] = [wire.int16(), wire.string(), wire.uuid(), wire.boolean()];
  const partitions = wire.structs(() => readPartition(wire, name)).sort((a, b) => a.partition - b.partition);
  wire.skip(4); // authorized operations
  return { errorCode, name, id, internal, partitions };
}

export const metadataRequest = withParser(metadataV12.api, metadataV12.createRequest, async (wire) => ({
  brokers: wire.structs((): BrokerMetadata => ({
    id: wire.int32(),
    host: wire.string(),
    port: wire.int32(),
    rack: wire.nullableString(),
  })),
  clusterId: wire.nullableString(),
  controllerId: wire.int32(),
  topics: await wire.manyStructs(() => readTopic(wire)),
}));

const OFFSET_QUERY_BYTES = 17;
/** Two varints and the tagged fields. */
const TOPIC_OVERHEAD_BYTES = 11;

function writeOffsetQuery(
  readCommitted: boolean,
  timestamp: bigint,
  topics: [string, TopicPartition[]][],
): Writer {
  const size = topics.reduce(
    (sum, [name, { length }]) =>
      sum + TOPIC_OVERHEAD_BYTES + Buffer.byteLength(name) + length * OFFSET_QUERY_BYTES,
    0,
  );
  const bytes = Buffer.alloc(size);
  const [high, low] = [Number(timestamp >> 32n), Number(BigInt.asIntN(32, timestamp))];
  let at = 0;
  const writeLength = (length: number): void => {
    let rest = length + 1;
    for (; rest >= 0x80; rest >>>= 7) bytes[at++] = (rest & 0x7f) | 0x80;
    bytes[at++] = rest;
  };
  for (const [name, partitions] of topics) {
    writeLength(Buffer.byteLength(name));
    at += bytes.write(name, at);
    writeLength(partitions.length);
    for (const { partition } of partitions) {
      at = bytes.writeInt32BE(partition, at);
      at = bytes.writeInt32BE(-1, at); // any leader epoch
      at = bytes.writeInt32BE(high, at);
      at = bytes.writeInt32BE(low, at) + 1; // and no tagged fields
    }
    at++;
  }
  return Writer.create()
    .appendInt32(-1) // not a replica
    .appendInt8(Number(readCommitted))
    .appendUnsignedVarInt(topics.length + 1)
    .append(bytes.subarray(0, at))
    .appendTaggedFields();
}

/** An offset or a timestamp of -1 is none. */
export const offsetsRequest = withParser(listOffsetsV7.api, writeOffsetQuery, (wire) =>
  wire.manyStructs(() => ({
    name: wire.string(),
    partitions: wire.structs(() => {
      const answer = {
        partitionIndex: wire.int32(),
        errorCode: wire.int16(),
        timestamp: wire.int64(),
        offset: wire.int64(),
      };
      wire.skip(4); // leader epoch
      return answer;
    }),
  })),
);

/** Of each group: the partitions that have a commit, and the first error of the group or of a partition. */
export const commitsRequest = withParser(offsetFetchV8.api, offsetFetchV8.createRequest, (wire) =>
  wire.manyStructs(() => {
    const group = wire.string();
    const offsets: Position[] = [];
    let partitionError = 0;
    wire.structs(() => {
      const topic = wire.string();
      wire.structs(() => {
        const [partition, offset] = [wire.int32(), wire.int64()];
        wire.skip(4).nullableString(); // leader epoch and metadata
        const errorCode = wire.int16();
        partitionError ||= errorCode;
        if (offset >= 0) offsets.push({ topic, partition, offset });
      });
    });
    return { group, offsets, errorCode: wire.int16() || partitionError };
  }),
);

/** The bytes of all of a broker's replicas, by topic and partition number. Null if it names no directory at all. */
export const sizesRequest = withParser(
  describeLogDirsV2.api,
  // The library's type leaves out null, which asks for every topic.
  () => describeLogDirsV2.createRequest(null as never),
  (wire) => {
    const sizes = new Map<string, number[]>();
    const directories = wire.structs(() => {
      wire.skip(2).string(); // error code and path; a directory that has failed lists no topics
      wire.structs(() => {
        const topic = wire.string();
        const bytes = sizes.get(topic) ?? [];
        sizes.set(topic, bytes);
        wire.structs(() => {
          const [partition, size] = [wire.int32(), wire.int64()];
          const isFutureCopy = wire.skip(8).boolean(); // after the offset lag
          if (!isFutureCopy) bytes[partition] = size;
        });
      });
    });
    return directories.length > 0 ? sizes : null;
  },
);
