import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { MASK } from '../../contract/fields.ts';
import { hasCode, HeddleError, messageOf } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { momentOf } from '../../platform/moments.ts';
import { timeoutOf, type ExecutionParts, type Executions, type Outcome } from '../executions/index.ts';
import type { RunRecord } from '../history/index.ts';
import type { Instance } from '../instances/index.ts';
import type { Advance, Load, LoadContext, OpenLoad, Receipt } from '../loads/index.ts';
import type { Course, Gain } from '../progress/index.ts';
import { secretsOf } from '../resources/index.ts';
import type { Systems } from '../systems/index.ts';
import { pathFreezer, refuseFileTokens, withPaths } from '../tasks/index.ts';
import type { Claimed } from './claim.ts';
import { recover, settleOthers, type Intent } from './doubts.ts';
import { Heartbeat, Interruption } from './heartbeat.ts';
import { Journal } from './journal.ts';

export interface RunnerParts extends ExecutionParts {
  executions: Executions;
  systems: Systems;
  /** By `<task type>/<engine type>`. */
  loads: Record<string, OpenLoad>;
}

/**
 * One execution on a runner. The order is what makes a crash harmless: settle what is in doubt, load, store the intent,
 * commit with the receipt, move the progress, end the history document, end the instance.
 */
class Attempt {
  readonly #platform: Platform;
  readonly #parts: RunnerParts;
  readonly #claimed: Claimed;
  readonly #run: RunRecord;
  readonly #heartbeat: Heartbeat;
  readonly #journal: Journal;
  #course: Course | undefined;
  #intent: Intent | undefined;
  #load: Load | undefined;

  constructor(
    platform: Platform,
    parts: RunnerParts,
    claimed: Claimed,
    run: RunRecord,
    heartbeat: Heartbeat,
  ) {
    this.#platform = platform;
    this.#parts = parts;
    this.#claimed = claimed;
    this.#run = run;
    this.#heartbeat = heartbeat;
    this.#journal = new Journal(platform.clock, parts.executions, run);
  }

  async run(scratchDir: string): Promise<void> {
    const { executions } = this.#parts;
    const journal = this.#journal;
    this.#heartbeat.start(() => this.#beat());
    let [outcome, changes]: [Outcome, Partial<RunRecord>] = ['succeeded', {}];
    try {
      changes = await this.#work(scratchDir);
    } catch (thrown) {
      [outcome, changes] = this.#failure(this.#heartbeat.signal.reason ?? thrown);
    }
    await this.#load?.close();
    await this.#heartbeat.stop();
    await journal.flush();
    await executions.end(this.#claimed.instance, outcome, changes);
  }

  async #work(scratchDir: string): Promise<Partial<RunRecord>> {
    const { task, instance } = this.#claimed;
    const { progress, history } = this.#parts;
    const start = momentOf(this.#platform.clock);
    await this.#heartbeat.write({ executions: [...instance.executions, this.#run.id] });
    this.#step('started');
    const load = (this.#load = await this.#open(scratchDir));
    await settleOthers(this.#parts, instance, load, this.#journal, this.#platform.clock);
    const receipt = await load.settle(instance.id);
    if (receipt) {
      this.#heartbeat.committing();
      return recover(this.#parts, instance, receipt, this.#journal);
    }
    this.#step('settled');

    const { extent, window, markBefore } = (this.#course = await progress.course(task, instance, {
      number: this.#run.number,
      start,
    }));
    Object.assign(this.#journal.execution, { window, markBefore });
    await this.#heartbeat.write({ window, intent: null });
    await history.amend(this.#run.id, { execution: this.#journal.execution });
    if (extent) await load.run(extent);
    else {
      this.#journal.log('info', 'The window is empty, so there is nothing to load.');
      Object.assign(this.#journal.findings, { rowsRead: 0, rows: 0, rowsBad: 0 });
      await this.#beforeCommit();
    }
    this.#step('committed');
    const { fence, gain } = this.#intent!;
    await progress.advance(instance, fence, gain);
    this.#step('advanced');
    return this.#journal.summary();
  }

  async #open(scratchDir: string): Promise<Load> {
    const { tasks, systems, progress, loads } = this.#parts;
    const { task, instance } = this.#claimed;
    const { id: instanceId, taskId, logicalTime, timeZone, file } = instance;
    const [journal, fence] = [this.#journal, this.#run.number];
    journal.secrets.push(...secretsOf(task));
    const resolved = await tasks.resolve(task);
    if (!file) refuseFileTokens(resolved.task);
    for (const name of resolved.systems.keys())
      journal.secrets.push(...secretsOf(await systems.set.get(name)));
    // A path that holds a secret was frozen masked, and one that is newer than the instance not at all.
    const frozen = instance.paths.filter(({ value }) => !value.includes(MASK));
    const paths = [...frozen, ...pathFreezer(logicalTime, timeZone, file)(resolved.task)];
    const slot = Number(instance.taskSlot!.split('/')[1]);
    const context: LoadContext = {
      signal: this.#heartbeat.signal,
      scratchDir,
      log: (level, message) => journal.log(level, message),
      progress: (latest) => void (journal.progress = latest),
      report: (findings) => void Object.assign(journal.findings, findings),
      setAside: (rows) => journal.setAside(rows),
      remember: (path) => progress.memories.put(taskId, fence, path),
      recall: (id, path) => progress.memories.get(id, path),
      beforeCommit: (advance) => this.#beforeCommit(advance),
    };
    await mkdir(scratchDir, { recursive: true, mode: 0o700 });
    const order = {
      ...resolved,
      task: withPaths(resolved.task, paths),
      taskId,
      instanceId,
      fence,
      slot,
      logicalTime,
      file,
    };
    return loads[`${resolved.task.type}/${resolved.engine.type}`]!(order, context);
  }

  async #beforeCommit(advance?: Advance): Promise<Receipt> {
    const { id: instanceId, taskId } = this.#claimed.instance;
    const { id: runId, number: fence } = this.#run;
    const { rows, rowsBad } = this.#journal.findings;
    const gain: Gain = {
      ...this.#course!.gain(advance),
      instanceId,
      by: `execution ${fence}`,
      rows,
      rowsBad,
    };
    const mark =
      this.#course!.extent?.by === 'watermark' ? (advance?.mark?.value ?? this.#course!.markBefore) : null;
    this.#step('staged');
    const intent = { runId, fence, gain, summary: this.#journal.summary() };
    intent.summary.execution!.markAfter = mark;
    await this.#heartbeat.write({
      intent: JSON.stringify(intent),
      intentSlot: this.#claimed.instance.taskSlot,
    });
    this.#heartbeat.committing();
    this.#intent = intent;
    this.#journal.execution.markAfter = mark;
    this.#step('committing');
    return { taskId, instanceId, fence, mark };
  }

  #failure(error: unknown): [Outcome, Partial<RunRecord>] {
    const expected = error instanceof HeddleError || error instanceof Interruption;
    const hint = error instanceof HeddleError ? error.hint : undefined;
    const message = this.#journal.clean(
      hint ? `${messageOf(error).replace(/\.$/, '')}. ${hint}` : messageOf(error),
    );
    if (!expected && error instanceof Error)
      this.#platform.log.warn(
        { task: this.#run.taskName, stack: this.#journal.clean(error.stack ?? '') },
        'a load failed',
      );
    this.#journal.log('error', message);
    const outcome =
      error instanceof Interruption ? error.outcome : hasCode(error, 'invalid') ? 'invalid' : 'failed';
    this.#journal.execution.markAfter = null;
    // Nothing is written without a commit, and of one that was begun nobody knows.
    return [
      outcome,
      {
        ...this.#journal.summary(),
        rows: this.#intent ? null : 0,
        error: outcome === 'canceled' ? null : message,
      },
    ];
  }

  async #beat(): Promise<Partial<Instance>> {
    const { progress } = this.#journal;
    await this.#journal.flush();
    if (progress?.rows != null) await this.#parts.history.amend(this.#run.id, { rows: progress.rows });
    return { progress };
  }

  #step(step: string): void {
    this.#platform.log.debug(
      { task: this.#run.taskName, execution: this.#run.number, step },
      'an execution went on',
    );
  }
}

/** Runs a claimed instance to its end. If this throws, MongoDB is out of reach, and the lease lapses. */
export async function execute(
  platform: Platform,
  parts: RunnerParts,
  claimed: Claimed,
  { scratchRoot, signal }: { scratchRoot: string; signal: AbortSignal },
): Promise<void> {
  const { task, instance } = claimed;
  const heartbeat = new Heartbeat(parts.instances.queue, instance);
  const seconds = timeoutOf(task.masked);
  const timeout = setTimeout(
    () => heartbeat.interrupt('failed', `It took longer than ${seconds} s.`),
    seconds * 1000,
  );
  const stop = (): void => heartbeat.interrupt('stopped', `The runner ${instance.runner} was stopped.`);
  if (signal.aborted) stop();
  signal.addEventListener('abort', stop);
  const scratchDir = join(scratchRoot, instance.holder!);
  try {
    const run = await parts.executions.begin(task, instance);
    await new Attempt(platform, parts, claimed, run, heartbeat).run(scratchDir);
  } finally {
    clearTimeout(timeout);
    signal.removeEventListener('abort', stop);
    await heartbeat.stop();
    await rm(scratchDir, { recursive: true, force: true });
  }
}
