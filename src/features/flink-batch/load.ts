import { join } from 'node:path';
import { localRoot } from '../../adapters/storage/index.ts';
import type { EngineSpec } from '../../contract/engines.ts';
import { messageOf } from '../../platform/errors.ts';
import { copyLoad } from '../copy/index.ts';
import {
  driverOf,
  type Extent,
  type FileSource,
  type Load,
  type LoadContext,
  type LoadOrder,
  type OpenLoad,
  type Receipt,
  type SystemDrivers,
} from '../loads/index.ts';
import { OWN_FOLDER } from '../storage/index.ts';
import { Site, type SiteParts } from '../transforms/index.ts';
import { withFlinkCounts } from './counts.ts';
import type { InputParts } from './inputs.ts';
import { cancelJobs, type Counts } from './job.ts';
import { isSupersededBy, jobIdOf } from './job-id.ts';
import { computeResult } from './result.ts';
import { folderStaging, topicStaging, type Staging } from './staging.ts';

interface Parts extends SiteParts {
  drivers: SystemDrivers;
  dataDir: string;
}

/**
 * Flink only stages its result. That is then the source of an ordinary copy, which judges the bad rows and commits to the
 * target with the receipt. So a job that outlives its runner can change nothing that anyone reads.
 */
class FlinkLoad implements Load {
  readonly #inputs: InputParts;
  readonly #context: LoadContext;
  readonly #site: Site;
  readonly #jobId: string;
  readonly #staging: Staging;
  readonly #copy: Load;
  #extent: Extent | undefined;
  #counts: Counts | undefined;

  constructor(order: LoadOrder, context: LoadContext, { drivers, dataDir, ...parts }: Parts) {
    const { task, systems, engine } = order;
    const system = systems.get(task.target!.system)!;
    this.#context = context;
    this.#site = new Site(engine as EngineSpec, parts);
    this.#inputs = { site: this.#site, drivers, dataDir, order, context };
    this.#jobId = jobIdOf(order);
    this.#staging =
      system.type === 'files'
        ? folderStaging(join(localRoot(system, dataDir), OWN_FOLDER, 'flink'))
        : topicStaging(async () => (await this.#site.kafka()).cluster, context);

    const result: FileSource = {
      gives: 'files',
      read: () => this.#compute(),
      close: () => Promise.resolve(),
    };
    const withResult = { ...drivers, [system.type]: { ...driverOf(drivers, system), source: () => result } };
    this.#copy = copyLoad(withResult)(
      { ...order, task: { ...task, source: { system: system.name, format: 'jsonl' } } },
      withFlinkCounts(context, () => this.#counts!),
    );
  }

  /** An earlier job only holds slots and space, so the instance need not wait for a Flink that does not answer. */
  async settle(instanceId: string): Promise<Receipt | null> {
    const receipt = await this.#copy.settle(instanceId);
    await this.#clear(isSupersededBy(this.#jobId), this.#context.signal).catch((error: unknown) =>
      this.#context.log(
        'warn',
        `What earlier executions left on Flink could not be removed: ${messageOf(error)}`,
      ),
    );
    return receipt;
  }

  run(extent: Extent): Promise<void> {
    this.#extent = extent;
    return this.#copy.run(extent);
  }

  async close(): Promise<void> {
    await this.#copy.close();
    if (!this.#extent) return;
    try {
      if (!this.#counts) await cancelJobs(this.#site, (id) => id === this.#jobId);
      await this.#staging.drop(this.#jobId);
    } catch (error) {
      this.#context.log('warn', `The task's next run removes what is left of this one: ${messageOf(error)}`);
    }
  }

  async #clear(matches: (id: string) => boolean, signal: AbortSignal): Promise<void> {
    for (const id of await cancelJobs(this.#site, matches, signal))
      this.#context.log('info', `Cancelled the Flink job ${id} of an earlier execution.`);
    for (const id of (await this.#staging.list()).filter(matches)) await this.#staging.drop(id);
  }

  async #compute(): ReturnType<FileSource['read']> {
    const { result, counts } = await computeResult(this.#inputs, {
      jobId: this.#jobId,
      staging: this.#staging,
      extent: this.#extent!,
    });
    this.#counts = counts;
    return result;
  }
}

/** The `sql` task on a Flink engine. */
export function flinkLoad(parts: Parts): OpenLoad {
  return (order, context) => new FlinkLoad(order, context, parts);
}
