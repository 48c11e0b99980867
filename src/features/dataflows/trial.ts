import { identifier, type DuckDb } from '../../adapters/duckdb/index.ts';
import { inputsOf, type Operator, type Operators } from '../../contract/batch/dataflow-operators.ts';
import type { Preview, PreviewRequest } from '../../contract/batch/dataflows.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import { HeddleError } from '../../platform/errors.ts';
import { scrub } from '../resources/index.ts';
import { blaming, leadingTo } from './graph.ts';
import { readInput, type Reader } from './inputs.ts';
import { naming, Plan, type Rejected } from './plan.ts';

const BAD_ROWS = 20;
const VALUE_LENGTH = 2000;

/** One preview. An operator's error stops only those after it. */
export class Trial {
  readonly #errors = new Map<string, string>();
  readonly #operators: Operators = {};
  readonly #plan: Plan;
  readonly #secrets: string[];

  constructor(db: DuckDb, secrets: string[]) {
    this.#plan = new Plan(db);
    this.#secrets = secrets;
  }

  /** `settle` checks the operator, and gives it as it is to run. */
  add(name: string, settle: () => Promise<Operator>): Promise<void> {
    return this.#attempt(name, async () => (this.#operators[name] = await settle()));
  }

  /** Plans every operator that was added, and runs those that lead to `show`. */
  async evaluate({ operators: sketch, show, limit = 100 }: PreviewRequest, reader: Reader): Promise<Preview> {
    const [plan, errors, operators] = [this.#plan, this.#errors, this.#operators];
    const broken = Object.keys(sketch).filter((name) => !Object.hasOwn(operators, name));
    // A broken operator stands as one with no inputs, so that those after it are not blamed for its absence.
    const graph = {
      ...Object.fromEntries(broken.map((name) => [name, { type: 'input' } as Operator])),
      ...operators,
    };
    const ways = new Map<string | undefined, string[]>();
    for (const name of Object.keys(operators))
      await this.#attempt(name, () => ways.set(name, leadingTo(name, graph)));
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
      await this.#attempt(name, async () => {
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
      await this.#attempt(name, async () => {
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

  async #attempt(name: string, work: () => unknown): Promise<void> {
    try {
      await blaming(name, work);
    } catch (error) {
      if (!(error instanceof HeddleError)) throw error;
      const [, culprit = name, message = error.message] =
        /^operators\.([\w-]+)(?:: |\.)(.*)$/s.exec(error.message) ?? [];
      this.#errors.set(culprit, scrub([message, error.hint].filter(Boolean).join(' '), this.#secrets));
    }
  }
}
