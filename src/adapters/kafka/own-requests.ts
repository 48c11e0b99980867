// Requests whose parsers in @platformatic/kafka 1.35 do not serve: its Fetch unpacks every batch, without a limit and
// without the Java client's snappy and zstd, and its ConsumerGroupDescribe fails on a group that has members.
import { consumerGroupDescribeV0, createAPI, fetchV12, type Reader } from '@platformatic/kafka';
import type { AbortedTransaction } from './record-batches.ts';
import type { GroupMember } from './types.ts';

/** The library's own skipping of tagged fields works only when there are none. */
function skipTaggedFields(reader: Reader): void {
  for (let left = reader.readUnsignedVarInt(); left > 0; left--) {
    reader.readUnsignedVarInt();
    reader.skip(reader.readUnsignedVarInt());
  }
}

function readStructs<T>(reader: Reader, readFields: () => T): T[] {
  const readStruct = (): T => {
    const struct = readFields();
    skipTaggedFields(reader);
    return struct;
  };
  return reader.readArray(readStruct, true, false);
}

export interface FetchedPartition {
  partitionIndex: number;
  errorCode: number;
  endOffset: number;
  stableOffset: number;
  startOffset: number;
  aborted: AbortedTransaction[];
  log: Buffer;
}

interface FetchResponse {
  errorCode: number;
  topics: { name: string; partitions: FetchedPartition[] }[];
}

function parseFetch(reader: Reader): FetchResponse {
  reader.readInt32(); // throttle time
  const errorCode = reader.readInt16();
  reader.readInt32(); // session id
  const topics = readStructs(reader, () => ({
    name: reader.readString(),
    partitions: readStructs(reader, () => {
      const head = {
        partitionIndex: reader.readInt32(),
        errorCode: reader.readInt16(),
        endOffset: Number(reader.readInt64()),
        stableOffset: Number(reader.readInt64()),
        startOffset: Number(reader.readInt64()),
        aborted: readStructs(reader, () => ({
          producerId: reader.readInt64(),
          firstOffset: Number(reader.readInt64()),
        })),
      };
      reader.readInt32(); // preferred read replica
      return { ...head, log: reader.readBytes() };
    }),
  }));
  return { errorCode, topics };
}

export const packedFetchV12 = createAPI<Parameters<typeof fetchV12.createRequest>, FetchResponse>(
  fetchV12.api.key,
  12,
  fetchV12.createRequest,
  (_correlationId, _key, _version, reader) => parseFetch(reader),
);

interface DescribedGroup {
  errorCode: number;
  groupId: string;
  members: GroupMember[];
}

function readAssignment(reader: Reader): GroupMember['assignment'] {
  const assignment = readStructs(reader, () => {
    reader.readUUID();
    return { topic: reader.readString(), partitions: reader.readArray((r) => r.readInt32(), true, false) };
  });
  skipTaggedFields(reader);
  return assignment;
}

function readMember(reader: Reader): GroupMember {
  const memberId = reader.readString();
  const instanceId = reader.readNullableString();
  reader.readNullableString(); // rack
  reader.readInt32(); // member epoch
  const clientId = reader.readString();
  const host = reader.readString();
  reader.readArray((r) => r.readString(), true, false); // subscribed topics
  reader.readNullableString(); // subscribed pattern
  const assignment = readAssignment(reader);
  readAssignment(reader); // target assignment
  return { memberId, instanceId, clientId, host, assignment };
}

function parseConsumerGroups(reader: Reader): DescribedGroup[] {
  reader.readInt32(); // throttle time
  return readStructs(reader, () => {
    const errorCode = reader.readInt16();
    reader.readNullableString(); // error message
    const groupId = reader.readString();
    reader.readString(); // state
    reader.skip(8); // group epoch and assignment epoch
    reader.readString(); // assignor
    const members = readStructs(reader, () => readMember(reader));
    reader.readInt32(); // authorized operations
    return { errorCode, groupId, members };
  });
}

export const describeConsumerGroupsV0 = createAPI<
  [groups: string[], withOperations: boolean],
  DescribedGroup[]
>(
  consumerGroupDescribeV0.api.key,
  0,
  consumerGroupDescribeV0.createRequest,
  (_correlationId, _key, _version, reader) => parseConsumerGroups(reader),
);
