import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { identifier, type DuckDb } from '../../adapters/duckdb/index.ts';
import { inputsOf, Operator, type Operators } from '../../contract/batch/dataflow-operators.ts';
import { PREVIEW_SAMPLE, type Preview, type PreviewRequest } from '../../contract/batch/dataflows.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import type { SystemSpec } from '../../contract/systems.ts';
import { withDeadline } from '../../platform/deadline.ts';
import { HeddleError, invalidField } from '../../platform/errors.ts';
import type { Platform } from '../../platform/feature.ts';
import { duckDbOf } from '../copy/index.ts';
import type { LoadContext, SystemDrivers } from '../loads/index.ts';
import { scrub, secretsOf } from '../resources/index.ts';
import { checkTiming } from '../schedules/index.ts';
import type { Systems } from '../systems/index.ts';
import { pathFreezer, unknownTokens, withFormats, withPaths, type Tasks } from '../tasks/index.ts';
import type { DataflowChecks } from './check.ts';
import { blaming, leadingTo } from './graph.ts';
import { readInput, type Reader } from './inputs.ts';
import { naming, Plan, type Rejected } from './plan.ts';

const TIME_LIMIT_MS = 30_000;
const AT_ONCE = 4;
const BAD_ROWS = 20;
const VALUE_LENGTH = 2000;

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

/** One preview. An operator's error stops only those after it. */
class Trial {
  readonly errors = new Map<string, string>();
  readonly operators: Operators = {};
  readonly plan: Plan;
  readonly #secrets: string[];

  constructor(db: DuckDb, secrets: string[]) {
    this.plan = new Plan(db);
    this.#secrets = secrets;
  }

  /** Says whether it worked. */
  async attempt(name: string, work: () => unknown): Promise<boolean> {
    try {
      await blaming(name, work);
      return true;
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      const [, culprit = name, message = error.message] =
        /^operators\.([\w-]+)(?:: |\.)(.*)$/s.exec(error.message) ?? [];
      this.errors.set(culprit, scrub([message, error.hint].filter(Boolean).join(' '), this.#secrets));
      return false;
    }
  }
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
        await trial.attempt(name, async () => {
          const operator = this.#platform.validator.check(Operator, sketch);
          trial.operators[name] = await this.#settle(
            name,
            operator,
            { ...request, logicalTime },
            order.systems,
            secrets,
          );
        });
      }
      return await this.#evaluate(request, trial, { drivers, order, context, db, sample: PREVIEW_SAMPLE });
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

  async #evaluate(
    { operators: sketch, show, limit = 100 }: PreviewRequest,
    trial: Trial,
    reader: Reader,
  ): Promise<Preview> {
    const { plan, operators, errors } = trial;
    const broken = Object.keys(sketch).filter((name) => !Object.hasOwn(operators, name));
    // A broken operator stands as one with no inputs, so that those after it are not blamed for its absence.
    const graph = {
      ...Object.fromEntries(broken.map((name) => [name, { type: 'input' } as Operator])),
      ...operators,
    };
    const ways = new Map<string | undefined, string[]>();
    for (const name of Object.keys(operators))
      await trial.attempt(name, () => ways.set(name, leadingTo(name, graph)));
    const names = [...new Set([...ways.values()].flat())].filter((name) => !broken.includes(name));
    const shown = ways.get(show) ?? [];

    const badRows: BadRow[] = [];
    const note = async (rows: Rejected['rows']): Promise<void> => {
      for await (const row of rows) if (badRows.length >= BAD_ROWS || !badRows.push(row)) break;
    };
    let sampled = false;
    for (const name of names) {
      const operator = operators[name]!;
      if (operator.type !== 'input') continue;
      await trial.attempt(name, async () => {
        const input = await readInput(operator.source, reader);
        await plan.addInput(name, input.select);
        if (!shown.includes(name)) return;
        sampled ||= input.cut;
        for (const { rows } of input.rejected) await note(naming(name, rows));
      });
    }
    await reader.db.seal();
    for (const name of names) {
      const operator = operators[name]!;
      if (
        operator.type === 'input' ||
        inputsOf(operator).some((input) => errors.has(input) || !plan.tableOf(input))
      )
        continue;
      await trial.attempt(name, async () => {
        await plan.add(name, operator);
        if (shown.includes(name)) await note((await plan.fill(name)).rows);
      });
    }

    const table = show === undefined || errors.has(show) ? undefined : plan.tableOf(show);
    const values = table?.columns
      .map(({ name }) => `left(${identifier(name)}::VARCHAR, ${VALUE_LENGTH})`)
      .join(', ');
    const rows = table
      ? await reader.db.query<{ row: (string | null)[] }>(
          `SELECT [${values}] AS row FROM ${table.from} LIMIT ${limit}`,
        )
      : [];
    const findings = Object.keys(sketch).map((name) => [
      name,
      {
        columns: errors.has(name) ? null : (plan.tableOf(name)?.columns ?? null),
        error: errors.get(name) ?? null,
      },
    ]);
    return {
      operators: Object.fromEntries(findings) as Preview['operators'],
      rows: rows.map(({ row }) => row),
      badRows,
      sampled,
    };
  }
}

function tooSlow(departure: AbortSignal): never {
  departure.throwIfAborted();
  throw new HeddleError('unavailable', `The preview took longer than ${TIME_LIMIT_MS / 1000} s.`, {
    hint: 'Preview with a smaller input, such as a query with a LIMIT.',
  });
}
