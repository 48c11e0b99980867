import type { Job } from '../../contract/jobs/job.ts';
import type { Position } from '../../contract/jobs/offsets.ts';
import type { JobResource } from '../jobs/index.ts';
import type { OffsetChange } from './preview.ts';

/** How one type of engine keeps its jobs' offsets. */
export interface OffsetKeeper {
  /** Whether the job's offsets are those of Kafka's partitions, and not of its own making. */
  readsKafka(job: Job): boolean;
  read(job: JobResource, signal?: AbortSignal): Promise<Position[]>;
  /** What else such a move does, in a sentence. It is asked before the move. */
  sideEffect?(job: JobResource, changes: OffsetChange[], reset: boolean): Promise<string | null>;
  /** The job is stopped. */
  move(job: JobResource, changes: OffsetChange[], reset: boolean, signal: AbortSignal): Promise<void>;
}
