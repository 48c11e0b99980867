import type { DesiredState } from '../../contract/jobs/job.ts';
import type { JarConfig } from '../../contract/transforms.ts';
import { HeddleError } from '../../platform/errors.ts';
import { connectorOf, type JobResource, type Observed, type Step } from '../jobs/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import { Attempts, StartFailure } from './attempts.ts';
import { checkTransform } from './blueprint.ts';
import { definitionOf } from './config.ts';
import { startAfterEdit } from './edits.ts';
import type { Site } from './site.ts';
import type { Deployment, DeploymentStore } from './store.ts';

function discardsUnfitState({ spec }: JobResource): boolean {
  return (spec.connectorConfig as JarConfig).onStateMismatch === 'discard';
}

/** What each of a job's steps means on Flink. */
export class Steps {
  readonly #site: Site;
  readonly #store: DeploymentStore;
  readonly #attempts: Attempts;

  constructor(site: Site, store: DeploymentStore) {
    this.#site = site;
    this.#store = store;
    this.#attempts = new Attempts(site, store);
  }

  async apply(
    step: Step,
    job: JobResource,
    observed: Observed | undefined,
    signal: AbortSignal,
  ): Promise<void> {
    const attempts = this.#attempts;
    const deployment = await this.#store.find(job.id);
    if (!deployment) return step.name === 'create' ? this.#create(job, step.state, signal) : undefined;
    if (step.name === 'configure') return this.#configure(job, deployment, signal);
    if (step.name === 'restart' && deployment.state !== 'RUNNING') return;
    if (step.name === 'resume' && !deployment.halted && observed?.state === 'RUNNING' && !observed.stranded)
      return;

    if (step.name === 'delete') {
      await attempts.halt(deployment, signal);
      await this.#site.runner.discard(deployment.folder, signal);
      return this.#store.change(job.id, { deleted: true });
    }
    const state = step.name === 'pause' ? 'PAUSED' : step.name === 'stop' ? 'STOPPED' : 'RUNNING';
    const halted = await attempts.halt({ ...deployment, state }, signal);
    if (state !== 'RUNNING') return;
    if (!discardsUnfitState(job)) {
      await attempts.launch(halted, signal);
      return;
    }
    // A program that was edited while it was paused meets its saved state only now.
    const failure = await this.#start(job, halted, signal);
    if (failure) throw failure;
  }

  async #create(job: JobResource, state: DesiredState, signal: AbortSignal): Promise<void> {
    const site = this.#site;
    const blueprint = await (await checkTransform(site, job.spec, signal)).provide();
    const deployment: Deployment = {
      id: job.id,
      engine: site.engine.name,
      connector: connectorOf(job.masked),
      state,
      definition: definitionOf(job.spec),
      blueprint,
      folder: `${await site.checkpointRoot(signal)}/heddle/${job.id}`,
      start: startAfterEdit(undefined, blueprint, job.spec),
      lenient: false,
      attempt: 1,
      halted: true,
      ended: null,
      hasState: false,
      lineage: 0,
      reading: null,
      refused: null,
      deleted: false,
    };
    await (state === 'RUNNING' ? this.#attempts.launch(deployment, signal) : this.#store.save(deployment));
  }

  /** The old job is stopped only once the new one is known to be sound, and comes back if the new one does not start. */
  async #configure(job: JobResource, before: Deployment, signal: AbortSignal): Promise<void> {
    const { spec, revision } = job;
    const definition = definitionOf(spec);
    if (before.refused?.revision === revision) throw new HeddleError('conflict', before.refused.reason);
    const checked = await checkTransform(this.#site, spec, signal);
    const start = startAfterEdit(before, checked.blueprint, spec);
    const { onStateMismatch } = spec.connectorConfig as JarConfig;
    const edit = {
      definition,
      blueprint: await checked.provide(),
      start,
      lenient: onStateMismatch === 'continue',
      refused: null,
    };
    if (before.state !== 'RUNNING') return this.#store.save({ ...before, ...edit });

    const old = await this.#attempts.halt(before, signal);
    const failure = await this.#start(job, { ...old, ...edit }, signal);
    if (!failure) return;
    const { attempt } = (await this.#store.find(old.id))!;
    const reason = `The revision before is running again. ${scrub(failure.message, secretsOf(job))}`;
    const restored = { ...old, attempt, refused: { revision, reason } };
    await this.#store.save(restored);
    await this.#attempts.launch(restored, signal);
    throw new HeddleError('conflict', reason);
  }

  /** Gives the reason if it does not start, or not from its saved state unless the job may discard that. */
  async #start(
    job: JobResource,
    deployment: Deployment,
    signal: AbortSignal,
  ): Promise<StartFailure | undefined> {
    try {
      await this.#attempts.requireRestored(await this.#attempts.launch(deployment, signal), signal);
      return undefined;
    } catch (error) {
      if (!(error instanceof StartFailure)) throw error;
      if (!error.isUnfitState || !discardsUnfitState(job)) return error;
    }
    const { attempt } = (await this.#store.find(deployment.id))!;
    const fresh = { ...deployment, attempt, hasState: false };
    await this.#store.save(fresh);
    await this.#site.runner.discard(deployment.folder, signal);
    await this.#attempts.launch(fresh, signal);
    return undefined;
  }
}
