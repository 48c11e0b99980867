import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Operator } from '../../contract/batch/dataflow-operators.ts';
import { PREVIEW_SAMPLE, type Preview, type PreviewRequest } from '../../contract/batch/dataflows.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { duckDbOf } from '../copy/index.ts';
import type { LoadContext, SystemDrivers } from '../loads/index.ts';
import { secretsOf } from '../resources/index.ts';
import { checkTiming } from '../schedules/index.ts';
import type { Systems } from '../systems/index.ts';
import { pathFreezer, unknownTokens, withFormats, withPaths, type Tasks } from '../tasks/index.ts';
import type { DataflowChecks } from './check.ts';
import { Trial } from './trial.ts';

const TIME_LIMIT_MS = 30_000;
const AT_ONCE = 4;

export interface PreviewParts {
  tasks: Tasks;
  systems: Systems;
  drivers: SystemDrivers;
  checks: DataflowChecks;
}

function idleContext(signal: AbortSignal, scratchDir: string): LoadContext {
  const never = (): never => {
    throw new Error('A preview keeps nothing.');
  };
  const ignore = (): void => {};
  return {
    signal,
    scratchDir,
    log: ignore,
    progress: ignore,
    report: ignore,
    setAside: never,
    remember: never,
    recall: never,
    beforeCommit: never,
  };
}

export class Previews {
  readonly #platform: Platform;
  readonly #parts: PreviewParts;
  #running = 0;

  constructor(platform: Platform, parts: PreviewParts) {
    this.#platform = platform;
    this.#parts = parts;
  }

  async run(request: PreviewRequest, departure: AbortSignal): Promise<Preview> {
    const { config, clock } = this.#platform;
    if (request.show !== undefined && !Object.hasOwn(request.operators, request.show))
      throw invalidField('/show', `there is no operator "${request.show}"`);
    checkTiming(
      { at: request.logicalTime ?? clock.now().toISOString(), timeZone: request.timeZone },
      clock.now(),
    );
    if (this.#running >= AT_ONCE)
      throw new HeddleError('too_many_requests', `${AT_ONCE} previews are running already.`);
    this.#running++;
    let scratchDir: string | undefined;
    try {
      await mkdir(join(config.dataDir, 'scratch'), { recursive: true, mode: 0o700 });
      const folder = (scratchDir = await mkdtemp(join(config.dataDir, 'scratch', 'preview-')));
      return await withDeadline(departure, TIME_LIMIT_MS, (signal) =>
        this.#within(request, idleContext(signal, folder)).then(
          (preview) => (signal.aborted ? tooSlow(departure) : preview),
          (error: unknown) => (signal.aborted ? tooSlow(departure) : Promise.reject(error)),
        ),
      );
    } finally {
      this.#running--;
      if (scratchDir) await rm(scratchDir, { recursive: true, force: true });
    }
  }

  async #within(request: PreviewRequest, context: LoadContext): Promise<Preview> {
    const { tasks, drivers } = this.#parts;
    const logicalTime = request.logicalTime ? new Date(request.logicalTime) : this.#platform.clock.now();
    const task = { name: 'preview', type: 'dataflow' };
    const engine = await tasks.engineFor(task);
    const db = duckDbOf(engine, context);
    const order = {
      task,
      engine,
      logicalTime,
      systems: new Map<string, SystemSpec>(),
      taskId: '',
      instanceId: '',
      fence: 0,
      slot: 0,
    };
    const secrets: string[] = [];
    const trial = new Trial(db, secrets);
    try {
      for (const [name, sketch] of Object.entries(request.operators)) {
        await trial.add(name, () => {
          const operator = this.#platform.validator.check(Operator, sketch);
          return this.#settle(name, operator, { ...request, logicalTime }, order.systems, secrets);
        });
      }
      return await trial.evaluate(request, { drivers, order, context, db, sample: PREVIEW_SAMPLE });
    } finally {
      await db.close();
    }
  }

  /** Checks an operator's end as a task's, in the runtime of the server, and fills in its paths. */
  async #settle(
    name: string,
    operator: Operator,
    { logicalTime, timeZone }: { logicalTime: Date; timeZone?: string },
    found: Map<string, SystemSpec>,
    secrets: string[],
  ): Promise<Operator> {
    const { tasks, systems, checks } = this.#parts;
    const end =
      operator.type === 'input' ? operator.source : operator.type === 'output' ? operator.target : undefined;
    if (!end) return operator;
    const system = await systems.set.get(end.system);
    found.set(system.name, system.spec);
    secrets.push(...secretsOf(system));
    const task = withFormats({ name, type: 'dataflow', operators: { [name]: operator } });
    if (operator.type === 'input') await tasks.engineFor(task);
    const [token] = unknownTokens(task);
    if (token) throw invalidField(token.path, token.message);
    checks.end(task.operators![name]!, found);
    return withPaths(task, pathFreezer(logicalTime, timeZone)(task)).operators![name]!;
  }
}

function tooSlow(departure: AbortSignal): never {
  departure.throwIfAborted();
  throw new HeddleError('unavailable', `The preview took longer than ${TIME_LIMIT_MS / 1000} s.`, {
    hint: 'Preview with a smaller input, such as a query with a LIMIT.',
  });
}
