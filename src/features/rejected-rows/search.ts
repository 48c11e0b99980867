import type { Position } from '../../adapters/kafka/index.ts';
import type { Backlog } from './backlog.ts';
import { objection, SinkFailure } from './evidence.ts';
import type { Trial } from './probe.ts';

export interface SearchSteps {
  trial(target: Position): Promise<Trial>;
  /** Copies the record at this position to the dead letters, then moves past it. Gives the offset after it. */
  setAside(position: Position, trace: string): Promise<number>;
  report(progress: string): Promise<void>;
}

export interface SearchLimits {
  maxRows: number;
  foreignKeys: boolean;
  /** How far past an offset to try. */
  window: number;
}

/**
 * Tries each partition in turn. A row is set aside only when the target has refused two times running at the same
 * offset, the second time to a task that got nowhere: then nothing but that row can be the cause.
 */
export async function search(backlog: Backlog[], limits: SearchLimits, steps: SearchSteps): Promise<void> {
  let left = limits.maxRows;
  for (const { topic, partition, end, offset: first } of backlog) {
    let offset = first;
    let suspect: number | null = null;
    while (left > 0 && offset < end) {
      await steps.report(
        `Trying partition ${partition} of ${topic} from offset ${offset}, one record at a time.`,
      );
      const { from, reached, trace } = await steps.trial({
        topic,
        partition,
        offset: Math.min(end, offset + limits.window),
      });
      if (trace === null) break;
      const why = objection(trace, limits.foreignKeys);
      if (why !== null) throw new SinkFailure(why, trace);
      if (from === reached && reached === suspect) {
        offset = await steps.setAside({ topic, partition, offset: reached }, trace);
        left--;
      } else {
        offset = reached;
        suspect = reached;
      }
    }
  }
}
