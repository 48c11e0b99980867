import type { Position } from '../../contract/jobs/offsets.ts';
import { transformTypes } from '../../contract/transforms.ts';
import { HeddleError } from '../../platform/errors.ts';
import type { JobResource, Jobs } from '../jobs/index.ts';
import { sinkPosition, type OffsetChange, type OffsetKeeper } from '../offsets/index.ts';
import type { FlinkEngine } from './flink-engine.ts';
import type { Site } from './site.ts';
import type { Deployment } from './store.ts';

/** A transform's offsets are in its checkpoints. Flink copies them to its group, which is where they are read. */
export function flinkOffsets(type: FlinkEngine, jobs: Jobs): OffsetKeeper {
  async function open(job: JobResource): Promise<[Site, Deployment]> {
    type.requireReachable(job.masked);
    const deployment = await type.deployments.find(job.id);
    if (!deployment) throw new HeddleError('conflict', `The job "${job.name}" is not on its engine.`);
    return [type.siteOf((await jobs.engineOf(job)).spec), deployment];
  }

  async function read(job: JobResource): Promise<Position[]> {
    const [site, { blueprint }] = await open(job);
    if (blueprint.kind === 'jar') return [];
    const { cluster } = await site.kafka();
    return (await cluster.commitsOf(blueprint.group))
      .filter(({ topic }) => blueprint.reads.includes(topic))
      .map((at) => sinkPosition(at, at.offset));
  }

  /**
   * Rows that are read again would be in the state twice, so it is then dropped. Skipping some leaves it sound. Once
   * Kafka has expired the group's commits, nothing tells the one from the other.
   */
  async function goesBack(job: JobResource, changes: OffsetChange[], reset: boolean): Promise<boolean> {
    if (reset || changes.some(({ records }) => records === null || records < 0)) return true;
    if (changes.length === 0 || changes.some(({ from }) => from !== null)) return false;
    const [, { hasState }] = await open(job);
    return hasState && (await read(job)).length === 0;
  }

  return {
    read,
    readsKafka: ({ connectorType }) => connectorType !== transformTypes.jar,
    sideEffect: async (job, changes, reset) =>
      (await goesBack(job, changes, reset)) ? 'Its saved state is dropped.' : null,

    async move(job, changes, reset, signal) {
      const [site, { blueprint, start, folder }] = await open(job);
      if (blueprint.kind === 'jar') {
        if (!reset)
          throw new HeddleError('conflict', "A program's offsets are its own, and can only be reset.");
        await type.deployments.change(job.id, { hasState: false });
        return site.runner.discard(folder, signal);
      }
      if (changes.length === 0 && !reset) return;
      const { cluster } = await site.kafka();
      const { topics } = await cluster.metadata(blueprint.reads);
      const starts = await cluster.edges(
        [...topics.values()].flatMap(({ partitions }) => partitions),
        'earliest',
      );
      const keyOf = ({ kafka_topic, kafka_partition }: Position['partition']): string =>
        JSON.stringify([kafka_topic, kafka_partition]);
      const wanted = new Map([
        ...(await read(job)).map(({ partition, offset }) => [keyOf(partition), offset] as const),
        ...changes.map(({ partition, to }) => [keyOf(partition), to] as const),
      ]);
      const positions = starts.map(({ topic, partition, offset: first }) => {
        const offset = wanted.get(keyOf({ kafka_topic: topic, kafka_partition: partition }))?.kafka_offset;
        return { topic, partition, offset: Number(offset ?? first) };
      });
      const dropsState = await goesBack(job, changes, reset);
      const stateEpoch = start.stateEpoch + Number(dropsState);
      await type.deployments.change(job.id, {
        start: { fromLatest: false, positions, readEpoch: start.readEpoch + 1, stateEpoch },
        ...(dropsState && { hasState: false }),
      });
      await cluster.commitOffsets(blueprint.group, positions);
    },
  };
}
