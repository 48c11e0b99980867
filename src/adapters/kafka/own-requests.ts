// Requests whose parsers in @platformatic/kafka 1.35 do not serve: its Fetch unpacks every batch, without a limit and
// without the Java client's snappy and zstd, and its ConsumerGroupDescribe fails on a group that has members.
import { consumerGroupDescribeV0, fetchV12 } from '@platformatic/kafka';
import type { AbortedTransaction } from './record-batches.ts';
import type { GroupMember } from './types.ts';
import { type Wire, withParser } from './wire.ts';

export interface FetchedPartition {
  partitionIndex: number;
  errorCode: number;
  endOffset: number;
  stableOffset: number;
  startOffset: number;
  aborted: AbortedTransaction[];
  log: Buffer;
}

function readFetched(wire: Wire): FetchedPartition {
  return {
    partitionIndex: wire.int32(),
    errorCode: wire.int16(),
    endOffset: wire.int64(),
    stableOffset: wire.int64(),
    startOffset: wire.int64(),
    aborted: wire.structs(() => ({ producerId: wire.bigint(), firstOffset: wire.int64() })),
    log: wire.skip(4).bytes(), // after the preferred read replica
  };
}

export const packedFetchV12 = withParser(fetchV12.api, fetchV12.createRequest, (wire) => ({
  errorCode: wire.int16(),
  // After the session id.
  topics: wire
    .skip(4)
    .structs(() => ({ name: wire.string(), partitions: wire.structs(() => readFetched(wire)) })),
}));

function readAssignment(wire: Wire): GroupMember['assignment'] {
  return wire.struct(() =>
    wire.structs(() => ({
      topic: wire.skip(16).string(), // after the topic id
      partitions: wire.array(() => wire.int32()),
    })),
  );
}

function readMember(wire: Wire): GroupMember {
  const memberId = wire.string();
  const instanceId = wire.nullableString();
  wire.nullableString(); // rack
  const clientId = wire.skip(4).string(); // after the member epoch
  const host = wire.string();
  wire.array(() => wire.string()); // subscribed topics
  wire.nullableString(); // subscribed pattern
  const assignment = readAssignment(wire);
  readAssignment(wire); // target assignment
  return { memberId, instanceId, clientId, host, assignment };
}

export const describeConsumerGroupsV0 = withParser(
  consumerGroupDescribeV0.api,
  consumerGroupDescribeV0.createRequest,
  (wire) =>
    wire.structs(() => {
      const errorCode = wire.int16();
      wire.nullableString(); // error message
      const groupId = wire.string();
      wire.string(); // state
      wire.skip(8).string(); // group epoch, assignment epoch and assignor
      const members = wire.structs(() => readMember(wire));
      wire.skip(4); // authorized operations
      return { errorCode, groupId, members };
    }),
);
