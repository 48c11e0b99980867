import { setTimeout as sleep } from 'node:timers/promises';
import { heartbeatV4, joinGroupV7, leaveGroupV4, syncGroupV5, Writer } from '@platformatic/kafka';
import pLimit from 'p-limit';
import { commitOffsets } from './admin-writes.ts';
import type { Broker } from './broker.ts';
import type { Brokers } from './brokers.ts';
import { errorName, KafkaError, refusal } from './errors.ts';
import { coordinatorOf } from './group-reads.ts';
import type { Position, TopicPartition } from './types.ts';

const SESSION_MS = 10_000;
/** Below the time-out of a request, as a join is not answered until the rebalance ends. */
const REBALANCE_MS = 15_000;
const HEARTBEAT_MS = 100;
const PROTOCOL_TYPE = 'consumer';
/** The name under which the Java client's RangeAssignor joins. Only the leader computes an assignment. */
const PROTOCOL = 'range';

/** Version 0 of the consumer protocol, where a subscription to nothing and an assignment of nothing are the same bytes. */
function assignmentOf(partitions: TopicPartition[]): Buffer {
  const writer = Writer.create().appendInt16(0).appendInt32(partitions.length);
  for (const { topic, partition } of partitions) {
    writer.appendString(topic, false).appendInt32(1).appendInt32(partition);
  }
  return writer.appendInt32(-1).buffer;
}

/**
 * A member of a classic consumer group that reads nothing and decides what the others read: nothing, until `give`.
 * The first member to join an empty group leads it for as long as it stays. Once it has lost its place, every call throws.
 */
export class GroupLeader {
  readonly #brokers: Brokers;
  readonly #coordinator: Broker;
  readonly #group: string;
  readonly #inTurn = pLimit(1);
  #memberId = '';
  #generation = -1;
  #followers: string[] = [];
  #given: { memberId: string; partition: TopicPartition } | null = null;
  #ended: Error | null = null;

  private constructor(brokers: Brokers, coordinator: Broker, group: string) {
    this.#brokers = brokers;
    this.#coordinator = coordinator;
    this.#group = group;
  }

  /** Throws if another member leads the group. */
  static async join(brokers: Brokers, group: string): Promise<GroupLeader> {
    const leader = new GroupLeader(brokers, await brokers.byId(await coordinatorOf(brokers, group)), group);
    try {
      await leader.#rebalance();
    } catch (error) {
      await leader.leave();
      throw error;
    }
    void leader.#stayAlive();
    return leader;
  }

  /** The ids of the other members. Each starts with its client id. */
  followers(): Promise<string[]> {
    return this.#act(() => Promise.resolve(this.#followers));
  }

  /**
   * Rebalances so that this member reads this partition, and nobody reads anything else.
   * A Java consumer commits before it joins again, so its offsets are current when this resolves.
   */
  give(memberId: string, partition: TopicPartition): Promise<void> {
    return this.#act(() => {
      this.#given = { memberId, partition };
      return this.#rebalance();
    });
  }

  /** Rebalances so that nobody reads anything. */
  takeBack(): Promise<void> {
    return this.#act(() => {
      this.#given = null;
      return this.#rebalance();
    });
  }

  /** Kafka refuses it if this is no longer a member, so a stalled process cannot move an offset late. */
  commit(position: Position): Promise<void> {
    return this.#act(() =>
      commitOffsets(this.#brokers, this.#group, [position], {
        memberId: this.#memberId,
        generation: this.#generation,
      }),
    );
  }

  /** Never throws: a member that cannot say goodbye is dropped when its session ends. */
  async leave(): Promise<void> {
    this.#ended ??= new KafkaError(`Group ${this.#group}: Heddle has left it`);
    await this.#inTurn(() =>
      this.#coordinator.send(leaveGroupV4.api, this.#group, [{ memberId: this.#memberId }]),
    ).catch(() => {});
  }

  #act<T>(work: () => Promise<T>): Promise<T> {
    return this.#inTurn(async () => {
      if (this.#ended) throw this.#ended;
      try {
        return await work();
      } catch (error) {
        this.#ended = error as Error;
        throw error;
      }
    });
  }

  async #stayAlive(): Promise<void> {
    while (!this.#ended) {
      await sleep(HEARTBEAT_MS);
      await this.#act(async () => {
        const beat = [this.#group, this.#generation, this.#memberId, null] as const;
        if (this.#mustRejoin(await this.#coordinator.send(heartbeatV4.api, ...beat))) await this.#rebalance();
      }).catch(() => {});
    }
  }

  async #rebalance(): Promise<void> {
    for (;;) {
      const joined = await this.#coordinator.send(
        joinGroupV7.api,
        this.#group,
        SESSION_MS,
        REBALANCE_MS,
        this.#memberId,
        null,
        PROTOCOL_TYPE,
        [{ name: PROTOCOL, metadata: assignmentOf([]) }],
      );
      this.#memberId ||= joined.memberId ?? '';
      if (this.#mustRejoin(joined)) continue;
      if (joined.leader !== this.#memberId) {
        throw refusal(`Group ${this.#group}`, 'UNKNOWN_MEMBER_ID', 'it has other members');
      }
      this.#generation = joined.generationId;
      const members = joined.members.map(({ memberId }) => memberId);
      const assignments = members.map((memberId) => ({
        memberId,
        assignment: assignmentOf(memberId === this.#given?.memberId ? [this.#given.partition] : []),
      }));
      const synced = await this.#coordinator.send(
        syncGroupV5.api,
        this.#group,
        this.#generation,
        this.#memberId,
        null,
        PROTOCOL_TYPE,
        PROTOCOL,
        assignments,
      );
      if (this.#mustRejoin(synced)) continue;
      this.#followers = members.filter((memberId) => memberId !== this.#memberId);
      return;
    }
  }

  #mustRejoin({ errorCode }: { errorCode: number }): boolean {
    if (errorCode === 0) return false;
    const name = errorName(errorCode);
    if (name === 'REBALANCE_IN_PROGRESS' || name === 'MEMBER_ID_REQUIRED') return true;
    throw refusal(`Group ${this.#group}`, name);
  }
}
