import { setTimeout as sleep } from 'node:timers/promises';
import {
  hasEnded,
  ifRefused,
  type FlinkError,
  type FlinkJob,
  type Launch,
} from '../../adapters/flink/index.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError } from '../../platform/errors.ts';
import { kafkaAccess, registryAccess } from './access.ts';
import { DEFAULT_TRANSACTION_SECONDS } from './blueprint.ts';
import { readTallies } from './readings.ts';
import { runnerCall, type Code, type Snapshot } from './runner.ts';
import type { Site } from './site.ts';
import { isWorking } from './status.ts';
import { flinkIdOf, type Deployment, type DeploymentStore } from './store.ts';

const POLL_MS = 300;
/** As long as Flink gives a savepoint, and a little more. */
const HALT_LIMIT_MS = 660_000;
const RESTORE_LIMIT_MS = 60_000;
const UNFIT_STATE = /Cannot map checkpoint\/savepoint state|StateMigrationException|Max parallelism mismatch/;

/** Flink would not start the program. The message is its reason. */
export class StartFailure extends HeddleError {
  readonly isUnfitState: boolean;

  constructor(reason: string, trace: string) {
    const isUnfitState = UNFIT_STATE.test(trace);
    super(
      'upstream_error',
      isUnfitState ? `The saved state does not fit the program; see onStateMismatch. ${reason}` : reason,
    );
    this.isUnfitState = isUnfitState;
  }
}

/**
 * Ends and begins the Flink jobs of a deployment, of which at most one runs. Each intent is stored before Flink hears of
 * it, and the snapshot to start from is always looked up in storage, so either may be cut off at any point and be redone.
 */
export class Attempts {
  readonly #site: Site;
  readonly #store: DeploymentStore;

  constructor(site: Site, store: DeploymentStore) {
    this.#site = site;
    this.#store = store;
  }

  /** With a savepoint if the job can take one. Otherwise its last checkpoint stays, which loses nothing either. */
  async halt(given: Deployment, outer: AbortSignal): Promise<Deployment> {
    const { flink } = this.#site;
    const deployment = { ...given, halted: true };
    const id = flinkIdOf(deployment);
    await this.#store.change(deployment.id, { halted: true, state: deployment.state });
    return withDeadline(outer, HALT_LIMIT_MS, async (signal) => {
      const job = await this.#find(id, signal);
      if (!job) return deployment;
      if (!hasEnded(job)) {
        const stopped =
          isWorking(job) &&
          (await flink.stop(id, `${deployment.folder}/savepoints`, signal).catch(ifRefused())) === true;
        if (!stopped) await flink.cancel(id, signal);
        deployment.hasState ||= stopped;
      }
      await flink.untilEnded(id, signal);
      if (deployment.blueprint.kind === 'sql')
        deployment.reading = await readTallies(flink, deployment, signal);
      await this.#store.change(deployment.id, { hasState: deployment.hasState, reading: deployment.reading });
      return deployment;
    });
  }

  /** Takes a halted deployment. Throws `StartFailure`, after which it is still halted. */
  async launch(halted: Deployment, signal: AbortSignal): Promise<Deployment> {
    const { runner } = this.#site;
    const snapshot = await runner.locate(halted.folder, signal);
    if (!snapshot && halted.hasState) {
      throw new HeddleError(
        'conflict',
        `Its checkpoints are gone from ${halted.folder}. Bring them back, or reset its offsets to start without them.`,
      );
    }
    // An id that Flink does not know is used again: a request from before a crash may still be on its way with it.
    const attempt = halted.attempt + Number((await this.#find(flinkIdOf(halted), signal)) !== undefined);
    const lineage = halted.lineage + Number(!snapshot);
    const deployment = { ...halted, state: 'RUNNING' as const, attempt, lineage, halted: false, ended: null };
    const [code, launch] = await this.#submission(deployment, snapshot);
    await this.#store.save(deployment);
    const isNew = await runner.run(code, launch, signal).catch(async (error: unknown) => {
      const reason = await this.#site.reasonOf(error);
      await this.halt(deployment, signal);
      throw new StartFailure(reason, (error as FlinkError).trace);
    });
    return isNew ? deployment : this.launch(await this.halt(deployment, signal), signal);
  }

  /** Flink takes a job before its tasks have read their state. Throws `StartFailure`, having halted it, if they cannot. */
  async requireRestored(deployment: Deployment, signal: AbortSignal): Promise<void> {
    const id = flinkIdOf(deployment);
    for (
      const until = performance.now() + RESTORE_LIMIT_MS;
      performance.now() < until;
      await sleep(POLL_MS, undefined, { signal })
    ) {
      const job = await this.#find(id, signal);
      if (!job || isWorking(job)) return;
      // Flink may refuse the question while the job initializes.
      const [failure] = (await this.#site.flink.failures(id, signal).catch(ifRefused())) ?? [];
      if (failure && UNFIT_STATE.test(failure.stacktrace)) {
        await this.halt(deployment, signal);
        throw new StartFailure(await this.#site.lineOf(failure.stacktrace), failure.stacktrace);
      }
      if (failure || hasEnded(job)) return;
    }
  }

  async #find(id: string, signal: AbortSignal): Promise<FlinkJob | undefined> {
    return (await this.#site.flink.jobs(signal)).find(({ jid }) => jid === id);
  }

  async #submission(deployment: Deployment, snapshot: Snapshot | null): Promise<[Code, Launch]> {
    const { id, blueprint, folder, connector, start, lenient } = deployment;
    const jobId = flinkIdOf(deployment);
    const flinkConfiguration = {
      ...blueprint.settings,
      'pipeline.name': connector,
      'execution.checkpointing.dir': folder,
      'execution.checkpointing.externalized-checkpoint-retention': 'RETAIN_ON_CANCELLATION',
    };
    // Flink deletes a claimed snapshot once it has a newer one.
    const common = {
      jobId,
      flinkConfiguration,
      ...(snapshot && { savepointPath: snapshot.path, claimMode: 'CLAIM' as const }),
    };
    if (blueprint.kind === 'jar') {
      const { jar, entryClass, arguments: programArgsList } = blueprint;
      return [
        { runner: false, jar },
        { ...common, entryClass, programArgsList, allowNonRestoredState: lenient },
      ];
    }
    const { config: engine } = this.#site.engine;
    const { config: system } = await this.#site.kafka();
    const { jar, program, group, deadLetterTopic, exactlyOnce } = blueprint;
    const call = runnerCall('run', {
      ...program,
      registry: registryAccess(system, engine),
      deployment: {
        ...start,
        connector,
        kafka: kafkaAccess(system, engine),
        group,
        deadLetterTopic,
        transactionPrefix: exactlyOnce ? `heddle-${id}` : null,
        transactionTimeoutMs: (engine.transactionTimeoutSeconds ?? DEFAULT_TRANSACTION_SECONDS) * 1000,
        savepoint: snapshot?.savepoint ? snapshot.id : -1,
      },
    });
    // Whether the state fits was settled when the SQL was checked. What is left over is from earlier epochs.
    return [
      { runner: true, jar },
      { ...common, ...call, allowNonRestoredState: true },
    ];
  }
}
