import { firstOf, identifier, literal, type DuckDb } from '../../adapters/duckdb/index.ts';
import { inputsOf, type Operator } from '../../contract/batch/dataflow-operators.ts';
import type { BadRow } from '../../contract/batch/execution.ts';
import { badRowsOf, describe } from '../copy/index.ts';
import { compile, type Step, type Table } from './compile.ts';
import { confine } from './confine.ts';
import { blaming } from './graph.ts';

/** Bad rows, to be read once and before DuckDB is asked anything else. */
export interface Rejected {
  count: number;
  rows: Iterable<BadRow> | AsyncIterable<BadRow>;
}

export async function* naming(operator: string, rows: Rejected['rows']): AsyncGenerator<BadRow> {
  for await (const row of rows) yield { ...row, reason: `operators.${operator}: ${row.reason}` };
}

const anyBroken = ({ rules }: Step): string =>
  rules.map(({ broken }) => `(${broken}) IS TRUE`).join(' OR ') || 'false';

/** A dataflow's operators in DuckDB. Add the inputs, seal DuckDB, and then add each operator after those that it reads. */
export class Plan {
  readonly #db: DuckDb;
  readonly #tables = new Map<string, Table>();
  readonly #steps = new Map<string, { step: Step; input: Table }>();

  constructor(db: DuckDb) {
    this.#db = db;
  }

  tableOf(operator: string): Table | undefined {
    return this.#tables.get(operator);
  }

  async addInput(operator: string, select: string): Promise<void> {
    await this.#define(operator, `VIEW`, select);
  }

  /** Checks the operator and finds its columns, as an empty table. */
  add(name: string, operator: Exclude<Operator, { type: 'input' }>): Promise<void> {
    return blaming(name, async () => {
      const inputs = inputsOf(operator).map((input) => this.#tables.get(input)!);
      const step = compile(operator, inputs);
      if (step.own) await confine(step.own.sql, step.own.tables, this.#db);
      await this.#define(name, 'TABLE', `SELECT ${step.result} FROM (${step.rows}) LIMIT 0`);
      this.#steps.set(name, { step, input: inputs[0]! });
    });
  }

  /** One SELECT of the last operator's rows. It fails at the first bad row, and says nothing of where. */
  whole(): string {
    const parts = [...this.#steps].map(([name, { step }]) => {
      const guard =
        step.rules.length > 0
          ? `WHERE CASE WHEN ${anyBroken(step)} THEN error('A row is bad.') ELSE true END`
          : '';
      return `${this.#tables.get(name)!.from} AS (SELECT ${step.result} FROM (${step.rows}) ${guard})`;
    });
    return `WITH ${parts.join(', ')} FROM ${this.#tables.get([...this.#steps.keys()].at(-1)!)!.from}`;
  }

  /** Fills the operator's table, once those of its inputs are filled. Slower than `whole`, but it sets bad rows aside. */
  fill(name: string): Promise<Rejected> {
    const db = this.#db;
    const { step, input } = this.#steps.get(name)!;
    const { from } = this.#tables.get(name)!;
    return blaming(name, async () => {
      const all = db.table();
      await db.query(`CREATE TABLE ${all} AS ${step.rows};
        INSERT INTO ${from} SELECT ${step.result} FROM ${all} WHERE NOT (${anyBroken(step)})`);
      const faults = db.table();
      const row = input.columns.map(({ name: column }) => `${literal(column)}: ${identifier(column)}`);
      const count =
        step.rules.length === 0
          ? 0
          : await db.count(`CREATE TABLE ${faults} AS SELECT NULL::INTEGER AS file, rowid + 1 AS line,
              ${firstOf(step.rules.map(({ broken, column }) => [broken, literal(column)]))} AS culprit,
              ${firstOf(step.rules.map(({ broken, reason }) => [broken, reason]))} AS fault,
              to_json({${row.join(', ')}})::VARCHAR AS text FROM ${all} WHERE ${anyBroken(step)}`);
      await db.query(`DROP TABLE ${all}`);
      return { count, rows: count > 0 ? naming(name, badRowsOf({ from: faults, files: [] }, db)) : [] };
    });
  }

  async #define(operator: string, kind: 'VIEW' | 'TABLE', select: string): Promise<void> {
    // No operator can have this name, which users' SQL would otherwise hide.
    const from = `_${this.#db.table()}`;
    await this.#db.query(`CREATE ${kind} ${from} AS ${select}`);
    this.#tables.set(operator, { operator, from, columns: await describe(from, this.#db) });
  }
}
